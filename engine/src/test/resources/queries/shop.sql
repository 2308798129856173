CREATE VIEW customer (id, name, city) AS
VALUES (1, 'Ann', 'Oslo'), (2, 'Bo', 'Oslo'), (3, 'Cy', 'Rome'), (4, 'Di', NULL);
CREATE VIEW orders (id, customer, amount) AS
VALUES (10, 1, 5), (11, 1, 7), (12, 2, 7), (13, 9, 1), (14, NULL, 3);
