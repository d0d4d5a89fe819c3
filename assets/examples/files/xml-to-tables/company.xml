<?xml version="1.0" encoding="UTF-8"?>
<company>
  <department code="RD">
    <title>Research &amp; Design</title>
    <employee id="1">
      <name>Ada Moss</name>
      <skill>Optics</skill>
      <skill>Welding</skill>
    </employee>
    <employee id="2">
      <name>Ben Ito</name>
    </employee>
  </department>
  <department code="SA">
    <title>Sales</title>
    <employee id="3">
      <name>Cleo Diaz</name>
      <skill>Spanish</skill>
    </employee>
  </department>
</company>
