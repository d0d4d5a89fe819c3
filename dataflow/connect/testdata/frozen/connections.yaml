# Format version 1. Every later Sluice must read this file as it is.
sluice: 1
connections:
  shop: postgres://ana@db.example.org:6432/shop?password_env=SHOP_PASSWORD&timeout=2h
  "local copy": sqlite:data/shop.db
  staff: ldaps://cn=ana,dc=example,dc=org@ldap.example.org?ca=ca.pem
  orders: amqp://ana@mq.example.org/sales?tls=unverified
  partner: sftp://ana@files.example.org?key=keys/id&known_hosts=keys/hosts
