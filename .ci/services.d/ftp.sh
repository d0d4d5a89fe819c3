packages="proftpd-core proftpd-mod-crypto"

# Two servers of one folder: one that requires TLS, and an old one without TLS or MLSD.
start() {
  local port old user group
  port=$(free_port) old=$(free_port)
  user=$("${unprivileged[@]}" id -u) group=$("${unprivileged[@]}" id -g)
  mkdir -m 777 files
  echo "sluice:$(openssl passwd -6 "$SLUICE_TEST_PASSWORD"):$user:$group::$PWD/files:/bin/sh" >users
  chown "$user" users
  chmod 600 users
  cat >proftpd.conf <<CONF
ModulePath /usr/lib/proftpd
LoadModule mod_tls.c
User $(id -un "$user")
Group $("${unprivileged[@]}" id -gn)
PidFile $PWD/pid
ScoreboardFile $PWD/scoreboard
DelayEngine off
UseIPv6 off
UseReverseDNS off
SocketBindTight on
DefaultAddress 127.0.0.1
Port 0
<Global>
  AuthOrder mod_auth_file.c
  AuthUserFile $PWD/users
  WtmpLog off
</Global>
<VirtualHost 127.0.0.1>
  Port $port
  TLSEngine on
  TLSRequired on
  TLSRSACertificateFile $SLUICE_TEST_CA
  TLSRSACertificateKeyFile $key
</VirtualHost>
<VirtualHost 127.0.0.1>
  Port $old
  FactsAdvertise off
</VirtualHost>
CONF
  serve "${unprivileged[@]}" /usr/sbin/proftpd --nodaemon --config "$PWD/proftpd.conf"
  await bash -c "</dev/tcp/127.0.0.1/$old"
  export SLUICE_TEST_FTP="ftp://sluice@localhost:$port?password_env=SLUICE_TEST_PASSWORD&ca=$SLUICE_TEST_CA" SLUICE_TEST_FTP_FOLDER=$PWD/files
  export SLUICE_TEST_FTP_HOST=localhost:$port
  export SLUICE_TEST_OLD_FTP="ftp://sluice@localhost:$old?password_env=SLUICE_TEST_PASSWORD" SLUICE_TEST_OLD_FTP_FOLDER=$PWD/files
}
