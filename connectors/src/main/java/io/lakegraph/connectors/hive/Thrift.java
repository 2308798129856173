package io.lakegraph.connectors.hive;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Calls in Thrift's binary protocol, with structs as maps by field number. Hive's own client would
 * bring tens of megabytes to every start, for five calls, and each of its versions fits only some
 * metastores.
 */
final class Thrift {
  private static final int VERSION = 0x80010000;
  private static final int CALL = 1;
  private static final int EXCEPTION = 3;
  private static final int DEEPEST = 32;

  private static final byte STOP = 0;
  private static final byte BOOL = 2;
  private static final byte BYTE = 3;
  private static final byte DOUBLE = 4;
  private static final byte I16 = 6;
  private static final byte I32 = 8;
  private static final byte I64 = 10;
  private static final byte STRING = 11;
  private static final byte STRUCT = 12;
  private static final byte MAP = 13;
  private static final byte SET = 14;
  private static final byte LIST = 15;

  private final DataInputStream in;
  private final DataOutputStream out;

  /** Fields by number. One that is absent, or of another type, reads as empty. */
  record Struct(Map<Integer, Object> fields) {
    /** Fields numbered from 1. */
    static Struct of(Object... values) {
      Map<Integer, Object> fields = new TreeMap<>();
      for (Object value : values) {
        fields.put(fields.size() + 1, value);
      }
      return new Struct(fields);
    }

    String text(int field) {
      return fields.get(field) instanceof String text ? text : "";
    }

    Struct struct(int field) {
      return fields.get(field) instanceof Struct struct ? struct : of();
    }

    <T> List<T> list(int field, Class<T> item) {
      return fields.get(field) instanceof List<?> items
          ? items.stream().map(item::cast).toList()
          : List.of();
    }

    Map<String, String> texts(int field) {
      Map<String, String> texts = new HashMap<>();
      if (fields.get(field) instanceof Map<?, ?> entries) {
        entries.forEach((key, value) -> texts.put(key.toString(), value.toString()));
      }
      return texts;
    }
  }

  /** The server has no such method, or failed in a way that the method does not declare. */
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1;
    private static final Integer UNKNOWN_METHOD = 1;

    private final boolean unknownMethod;

    Refusal(Struct exception) {
      super(exception.text(1));
      unknownMethod = UNKNOWN_METHOD.equals(exception.fields().get(2));
    }

    boolean isUnknownMethod() {
      return unknownMethod;
    }
  }

  Thrift(Socket socket) throws IOException {
    in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
    out = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()));
  }

  /** Field 0 of the reply is the result; any other is an exception that the method declares. */
  Struct call(String method, Struct arguments) throws IOException {
    out.writeInt(VERSION | CALL);
    write(method);
    out.writeInt(0);
    write(arguments);
    out.flush();
    int header = in.readInt();
    if ((header & 0xFFFF0000) != VERSION) {
      throw notThrift();
    }
    read(STRING, 0);
    in.readInt();
    Struct reply = (Struct) read(STRUCT, 0);
    if ((header & 0xFF) == EXCEPTION) {
      throw new Refusal(reply);
    }
    return reply;
  }

  private static byte typeOf(Object value) {
    if (value instanceof Number) {
      return value instanceof Short ? I16 : I32;
    }
    return value instanceof String ? STRING : value instanceof Struct ? STRUCT : LIST;
  }

  private void write(Object value) throws IOException {
    if (value instanceof Short number) {
      out.writeShort(number);
    } else if (value instanceof Integer number) {
      out.writeInt(number);
    } else if (value instanceof String text) {
      byte[] bytes = text.getBytes(UTF_8);
      out.writeInt(bytes.length);
      out.write(bytes);
    } else if (value instanceof Struct struct) {
      for (Map.Entry<Integer, Object> field : struct.fields().entrySet()) {
        out.writeByte(typeOf(field.getValue()));
        out.writeShort(field.getKey());
        write(field.getValue());
      }
      out.writeByte(STOP);
    } else {
      List<?> items = (List<?>) value;
      out.writeByte(items.isEmpty() ? STRING : typeOf(items.get(0)));
      out.writeInt(items.size());
      for (Object item : items) {
        write(item);
      }
    }
  }

  private Object read(byte type, int depth) throws IOException {
    if (depth > DEEPEST) {
      throw notThrift();
    }
    return switch (type) {
      case BOOL, BYTE -> in.readByte();
      case I16 -> in.readShort();
      case I32 -> in.readInt();
      case I64, DOUBLE -> in.readLong();
      case STRING -> readText();
      case STRUCT -> readStruct(depth + 1);
      case MAP -> readMap(depth + 1);
      case SET, LIST -> readList(depth + 1);
      default -> throw notThrift();
    };
  }

  private String readText() throws IOException {
    int length = readSize();
    byte[] bytes = in.readNBytes(length);
    if (bytes.length < length) {
      throw new EOFException();
    }
    return new String(bytes, UTF_8);
  }

  private Struct readStruct(int depth) throws IOException {
    Map<Integer, Object> fields = new HashMap<>();
    for (byte type = in.readByte(); type != STOP; type = in.readByte()) {
      fields.put((int) in.readShort(), read(type, depth));
    }
    return new Struct(fields);
  }

  private Map<Object, Object> readMap(int depth) throws IOException {
    byte keyType = in.readByte();
    byte valueType = in.readByte();
    Map<Object, Object> entries = new HashMap<>();
    for (int left = readSize(); left > 0; left--) {
      entries.put(read(keyType, depth), read(valueType, depth));
    }
    return entries;
  }

  private List<Object> readList(int depth) throws IOException {
    byte type = in.readByte();
    List<Object> items = new ArrayList<>();
    for (int left = readSize(); left > 0; left--) {
      items.add(read(type, depth));
    }
    return items;
  }

  private int readSize() throws IOException {
    int size = in.readInt();
    if (size < 0) {
      throw notThrift();
    }
    return size;
  }

  private static IOException notThrift() {
    return new ProtocolException("the answer is not in Thrift's binary protocol");
  }
}
