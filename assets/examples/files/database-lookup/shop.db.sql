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

CREATE TABLE country_codes (country VARCHAR(20) PRIMARY KEY, iso CHAR(2) NOT NULL);
INSERT INTO country_codes VALUES ('France', 'FR'), ('Germany', 'DE'), ('Mexico', 'MX');
