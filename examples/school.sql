-- Two questions about a school, each asked as SQL and as MATCH. The graph is declared over the
-- tables, so it answers the SQL joins too. Run it from the repository's root:
--
--   ./lakegraph run examples/school.sql

CREATE VIEW student (id, name) AS VALUES (1, 'Ann'), (2, 'Bo'), (3, 'Cy'), (4, 'Di');
CREATE VIEW course (id, name) AS VALUES (1, 'math'), (2, 'music'), (3, 'history');
CREATE VIEW teacher (id, name) AS VALUES (1, 'Eve'), (2, 'Fay'), (3, 'Gus');
CREATE VIEW selectCourse (student_id, course_id) AS
VALUES (1, 1), (2, 1), (3, 1), (4, 1), (1, 2), (3, 2), (2, 3);
CREATE VIEW examination (student_id, course_id, score) AS
VALUES (1, 1, 91), (2, 1, 64), (2, 1, 78), (3, 1, 85), (1, 2, 70), (2, 3, 88);
CREATE VIEW teach (teacher_id, course_id) AS VALUES (1, 1), (2, 2), (3, 3), (1, 3);

-- Each table counts from 1, so every end names its label.
CREATE GRAPH school (
  VERTEX student USING student WITH ID(id),
  VERTEX course USING course WITH ID(id),
  VERTEX teacher USING teacher WITH ID(id),
  EDGE selectCourse USING selectCourse WITH ID(student_id FROM student, course_id FROM course),
  EDGE examination USING examination WITH ID(student_id FROM student, course_id FROM course),
  EDGE teach USING teach WITH ID(teacher_id FROM teacher, course_id FROM course)
);
USE GRAPH school;

-- The ten best results in math.
SELECT s.id, s.name, e.score
FROM student s JOIN examination e ON s.id = e.student_id JOIN course c ON e.course_id = c.id
WHERE c.name = 'math' ORDER BY e.score DESC LIMIT 10;

MATCH (s:student)-[e:examination]->(c:course WHERE c.name = 'math')
RETURN s.id, s.name, e.score ORDER BY e.score DESC LIMIT 10;

-- The three teachers with most students.
SELECT tr.name, count(s.id) AS students
FROM student s JOIN selectCourse sc JOIN course c JOIN teach th JOIN teacher tr
ON s.id = sc.student_id AND sc.course_id = c.id AND c.id = th.course_id AND th.teacher_id = tr.id
ORDER BY students DESC LIMIT 3;

MATCH (s:student)-[:selectCourse]->(:course)<-[:teach]-(tr:teacher)
RETURN tr.name, count(s.id) AS students ORDER BY students DESC LIMIT 3;
