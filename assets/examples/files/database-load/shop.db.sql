CREATE TABLE customers (
  code    VARCHAR(5) PRIMARY KEY,
  company VARCHAR(40) NOT NULL,
  country VARCHAR(20)
);
INSERT INTO customers VALUES
  ('ALDER', 'Alder Tools', 'Germany'),
  ('BROOK', 'Brook Foods', 'Mexico'),
  ('CEDAR', 'Cedar Freight', 'Germany'),
  ('DUNE', 'Dune Textiles', 'Iceland');

CREATE TABLE orders (
  id       INTEGER PRIMARY KEY,
  customer VARCHAR(5) REFERENCES customers,
  ordered  DATE NOT NULL,
  freight  DECIMAL(8,2)
);
INSERT INTO orders VALUES
  (101, 'CEDAR', '2026-03-02', 32.38),
  (102, 'ALDER', '2026-03-05', 11.6),
  (103, 'CEDAR', '2026-04-11', 65),
  (104, 'BROOK', '2026-04-20', NULL);

CREATE TABLE totals (customer VARCHAR(5) PRIMARY KEY, orders INTEGER);
