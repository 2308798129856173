-- Runs after examples/friends.sql when ./lakegraph is built. The classes that the two load are
-- archived, so that later starts map them instead of reading them from jars.
CREATE TABLE text_rows (id BIGINT, name VARCHAR, score DOUBLE, seen TIMESTAMP)
  WITH (type = 'file', geaflow.dsl.file.path = 'text');
CREATE TABLE json_rows (id BIGINT, name VARCHAR, score DOUBLE, seen TIMESTAMP)
  WITH (type = 'file', geaflow.dsl.file.path = 'json', format = 'json');
CREATE TABLE parquet_rows (id BIGINT, name VARCHAR, score DOUBLE, seen TIMESTAMP)
  WITH (type = 'file', geaflow.dsl.file.path = 'parquet', format = 'parquet');
INSERT INTO text_rows VALUES (1, 'a', 0.5, TIMESTAMP '2024-03-01 10:00:00'), (2, 'b', NULL, NULL);
INSERT INTO json_rows SELECT * FROM text_rows;
INSERT INTO parquet_rows SELECT * FROM json_rows;

SELECT upper(t.name), count(*), count(DISTINCT p.id), sum(t.id), avg(p.score), max(p.seen)
FROM text_rows t LEFT JOIN parquet_rows p ON p.id = t.id
WHERE t.name LIKE 'a%' OR t.id IN (SELECT id + 1 FROM json_rows)
GROUP BY upper(t.name) ORDER BY 2 DESC LIMIT 10;
SELECT id, rank() OVER (ORDER BY score), CASE WHEN id > 1 THEN CAST(id AS VARCHAR) END FROM text_rows
UNION SELECT 1, 1, 'x' ORDER BY 1;

MATCH (a:person WHERE a.id = 1)-[e:knows]-(b) RETURN b.name, e.weight ORDER BY e.weight LIMIT 3;
MATCH (a:person)-[:knows]->(b)-[:knows]->(c) RETURN a.id, count(*) ORDER BY a.id LIMIT 3;
MATCH (a:person WHERE a.id = 1)-[:knows]->{1,3}(b) RETURN count(DISTINCT b.id);

-- A second run reopens the graph and finds its rows there.
INSERT INTO friend.knows SELECT src_id, target_id, weight * 10 FROM hudi_knows;
