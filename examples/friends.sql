-- Loads a graph from two Hudi tables, then writes two results under out/: how many hops each
-- person is from person 1, and every cycle of four friendships. Run it from the repository's root:
--
--   ./lakegraph run examples/friends.sql

CREATE TABLE hudi_person (id BIGINT, name VARCHAR)
  WITH (type = 'hudi', geaflow.dsl.file.path = 'examples/data/person');
CREATE TABLE hudi_knows (src_id BIGINT, target_id BIGINT, weight DOUBLE)
  WITH (type = 'hudi', geaflow.dsl.file.path = 'examples/data/knows');

CREATE GRAPH IF NOT EXISTS friend (
  VERTEX person (id BIGINT ID, name VARCHAR),
  EDGE knows (srcId BIGINT SOURCE ID, targetId BIGINT DESTINATION ID, weight DOUBLE)
) WITH (storeType = 'rocksdb', shardCount = 4);

-- Loading the same rows again changes nothing, so the script can be run any number of times.
INSERT INTO friend.person (id, name) SELECT id, name FROM hudi_person;
INSERT INTO friend.knows SELECT src_id, target_id, weight * 10 FROM hudi_knows;

CREATE TABLE distances (id BIGINT, hops BIGINT)
  WITH (type = 'file', geaflow.dsl.file.path = 'out/distances');
CREATE TABLE cycles (a BIGINT, b BIGINT, c BIGINT, d BIGINT)
  WITH (type = 'file', geaflow.dsl.file.path = 'out/cycles');

USE GRAPH friend;

-- OVERWRITE replaces the last run's files; INSERT INTO would add to them.
INSERT OVERWRITE distances
CALL SSSP(1) YIELD (id, hops) RETURN id, hops;

INSERT OVERWRITE cycles
MATCH (a:person)-[:knows]->(b:person)-[:knows]->(c:person)-[:knows]->(d:person)-[:knows]->(a)
RETURN a.id, b.id, c.id, d.id;

-- The results are tables too.
SELECT hops, count(*) AS people FROM distances GROUP BY hops ORDER BY hops;
