package io.lakegraph.connectors.hadoop;

import io.lakegraph.error.ErrorCode;
import io.lakegraph.error.LakegraphException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/** Logs a table's user in, from a keytab or from a ticket cache. */
final class Kerberos {
  static final String HINT =
      "Run kinit and set hadoop.security.authentication to kerberos, or set kerberos.principal and kerberos.keytab.";

  private static final String AUTHENTICATION = "hadoop.security.authentication";

  private Kerberos() {}

  /** Null if the settings do not ask for Kerberos. */
  static synchronized @Nullable UserGroupInformation login(
      Configuration configuration, String service) {
    String principal = configuration.getTrimmed(StorageOptions.PRINCIPAL, "");
    String keytab = configuration.getTrimmed(StorageOptions.KEYTAB, "");
    String cache = configuration.getTrimmed(StorageOptions.TICKET_CACHE, "");
    if (principal.isEmpty() != keytab.isEmpty()) {
      throw new LakegraphException(
          ErrorCode.INVALID_OPTION,
          "only one of kerberos.principal and kerberos.keytab is given",
          "Set both, or neither to use a ticket cache.");
    }
    if (keytab.isEmpty()
        && cache.isEmpty()
        && !configuration.getTrimmed(AUTHENTICATION, "").equalsIgnoreCase("kerberos")) {
      return null;
    }
    String failed = "cannot log in to Kerberos for " + service + " with ";
    String means =
        keytab.isEmpty()
            ? ("the ticket cache " + cache).strip()
            : "the keytab " + keytab + " as " + principal;
    configuration.set(AUTHENTICATION, "kerberos");
    try {
      // Hadoop has one switch for the whole process.
      if (!UserGroupInformation.isSecurityEnabled()) {
        UserGroupInformation.setConfiguration(configuration);
      }
      UserGroupInformation user =
          keytab.isEmpty()
              ? UserGroupInformation.getUGIFromTicketCache(
                  cache.isEmpty() ? usualCache() : cache, null)
              : UserGroupInformation.loginUserFromKeytabAndReturnUGI(principal, keytab);
      if (!user.hasKerberosCredentials()) {
        throw new IOException("it holds no valid ticket");
      }
      return user;
    } catch (IOException | IllegalArgumentException e) {
      String reason = failed + means + " (" + RemoteFailure.firstLine(e) + ")";
      throw new LakegraphException(ErrorCode.IO_ERROR, reason, HINT).causedBy(e);
    }
  }

  /** Null leaves it to the JDK, which finds the file that kinit writes by default. */
  private static @Nullable String usualCache() {
    String named = System.getenv("KRB5CCNAME");
    return named == null ? null : named.replaceFirst("^FILE:", "");
  }
}
