packages="slapd ldap-utils"

# The user limited gets 5 entries of a search at most, and may write passwords but not read them.
start() {
  local port secure top=dc=example,dc=org
  port=$(free_port) secure=$(free_port)
  cat >slapd.conf <<CONF
include /etc/ldap/schema/core.schema
include /etc/ldap/schema/cosine.schema
include /etc/ldap/schema/nis.schema
include /etc/ldap/schema/inetorgperson.schema
modulepath /usr/lib/ldap
moduleload back_mdb
TLSCertificateFile $SLUICE_TEST_CA
TLSCertificateKeyFile $key
database mdb
suffix $top
rootdn cn=admin,$top
rootpw $(/usr/sbin/slappasswd -s "$SLUICE_TEST_PASSWORD")
directory $PWD
maxsize 4000000000
dbnosync
index objectClass eq
limits users size=5
access to attrs=userPassword by users =wx by * auth
access to * by users write by * read
CONF
  "${unprivileged[@]}" /usr/sbin/slapadd -f slapd.conf >log 2>&1 <<LDIF
dn: $top
objectClass: dcObject
objectClass: organization
o: Example

dn: cn=limited,$top
objectClass: person
sn: limited
userPassword: $(/usr/sbin/slappasswd -s "$SLUICE_TEST_PASSWORD")
LDIF
  serve "${unprivileged[@]}" /usr/sbin/slapd -d none -f slapd.conf -h "ldap://127.0.0.1:$port ldaps://127.0.0.1:$secure"
  await ldapwhoami -x -H "ldap://127.0.0.1:$port"
  export SLUICE_TEST_LDAP="ldap://cn=admin,$top@localhost:$port?password_env=SLUICE_TEST_PASSWORD"
  export SLUICE_TEST_LDAP_HOST=localhost:$port
  export SLUICE_TEST_LDAPS="ldaps://cn=admin,$top@localhost:$secure?password_env=SLUICE_TEST_PASSWORD&ca=$SLUICE_TEST_CA"
}
