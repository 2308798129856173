-- knows: 1->2, 2->3, 3->1, 3->4. built: 1->10, 2->10, 4->11. Person 5 has no edges.
CREATE GRAPH team (
  VERTEX person (id bigint ID, name varchar, age int),
  VERTEX tool (id bigint ID, name varchar, lang varchar),
  EDGE knows (src bigint SOURCE ID, dst bigint DESTINATION ID, weight double),
  EDGE built (src FROM person SOURCE ID, dst FROM tool DESTINATION ID, share double)
) WITH (shardCount = ${shards});
INSERT INTO team.person VALUES (1, 'Ann', 30), (2, 'Bo', 25), (3, 'Cy', 30), (4, 'Di', NULL), (5, 'Ed', 41);
INSERT INTO team.tool VALUES (10, 'saw', 'java'), (11, 'awl', 'c');
INSERT INTO team.knows VALUES (1, 2, 0.5), (2, 3, 1.0), (3, 1, 0.4), (3, 4, 2.0);
INSERT INTO team.built VALUES (1, 10, 0.75), (2, 10, 0.25), (4, 11, 1.0);
USE GRAPH team;
