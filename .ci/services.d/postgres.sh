packages=postgresql

start() {
  local bin port
  bin=$(ls -d /usr/lib/postgresql/*/bin | sort -V | tail -1)
  port=$(free_port)
  printf %s "$SLUICE_TEST_PASSWORD" >password
  "${unprivileged[@]}" "$bin/initdb" -D data -U sluice --pwfile password -A scram-sha-256 -E UTF8 --locale C.UTF-8 --no-sync >log
  serve -INT "${unprivileged[@]}" "$bin/postgres" -D data -h 127.0.0.1 -p "$port" -k "$PWD" \
    -c ssl=on -c ssl_cert_file="$SLUICE_TEST_CA" -c ssl_key_file="$key"
  await "$bin/pg_isready" -h 127.0.0.1 -p "$port"
  export SLUICE_TEST_POSTGRES="postgres://sluice@localhost:$port/postgres?password_env=SLUICE_TEST_PASSWORD"
}
