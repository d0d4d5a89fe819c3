packages="mariadb-server-core mariadb-client-core"

start() {
  local port
  port=$(free_port)
  cat >init.sql <<SQL
CREATE DATABASE sluice CHARACTER SET utf8mb4;
CREATE USER sluice@'%' IDENTIFIED BY '$SLUICE_TEST_PASSWORD';
GRANT ALL ON *.* TO sluice@'%';
SQL
  "${unprivileged[@]}" mariadb-install-db --no-defaults --datadir="$PWD/data" --skip-test-db >log
  serve "${unprivileged[@]}" /usr/sbin/mariadbd --no-defaults --datadir="$PWD/data" --socket="$PWD/socket" --init-file="$PWD/init.sql" \
    --bind-address=127.0.0.1 --port="$port" --ssl-cert="$SLUICE_TEST_CA" --ssl-key="$key"
  await mariadb --no-defaults -h 127.0.0.1 -P "$port" -u sluice -p"$SLUICE_TEST_PASSWORD" -e 'SELECT 1' sluice
  export SLUICE_TEST_MARIADB="mysql://sluice@localhost:$port/sluice?password_env=SLUICE_TEST_PASSWORD"
}
