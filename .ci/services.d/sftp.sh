packages="openssh-server libnss-wrapper"

# The server has a list of users of its own, so it needs no account on this machine.
# Of its two host keys, the tests know the one that a client would not ask for first.
start() {
  local port
  port=$(free_port)
  mkdir -m 777 files
  "${unprivileged[@]}" ssh-keygen -q -t ed25519 -N '' -f host
  "${unprivileged[@]}" ssh-keygen -q -t ecdsa -N '' -f other
  ssh-keygen -q -t ed25519 -a 1 -N "$SLUICE_TEST_PASSWORD" -f user
  echo "[localhost]:$port $(cat host.pub)" >known_hosts
  echo "sluice:$(openssl passwd -6 "$SLUICE_TEST_PASSWORD"):$("${unprivileged[@]}" id -u):$("${unprivileged[@]}" id -g)::$PWD/files:/bin/sh" >users
  cat >sshd_config <<CONF
ListenAddress 127.0.0.1:$port
HostKey $PWD/host
HostKey $PWD/other
AuthorizedKeysFile $PWD/user.pub
StrictModes no
PidFile none
DisableForwarding yes
Subsystem sftp internal-sftp
ForceCommand internal-sftp
CONF
  serve "${unprivileged[@]}" env LD_PRELOAD=libnss_wrapper.so NSS_WRAPPER_PASSWD="$PWD/users" NSS_WRAPPER_GROUP=/etc/group /usr/sbin/sshd -D -e -f "$PWD/sshd_config"
  await bash -c "</dev/tcp/127.0.0.1/$port"
  export SLUICE_TEST_SFTP="sftp://sluice@localhost:$port?known_hosts=$PWD/known_hosts&password_env=SLUICE_TEST_PASSWORD"
  export SLUICE_TEST_SFTP_KEY=$PWD/user SLUICE_TEST_SFTP_FOLDER=$PWD/files
}
