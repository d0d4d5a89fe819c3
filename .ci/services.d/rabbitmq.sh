packages=rabbitmq-server

start() {
  local port secure mapper
  port=$(free_port) secure=$(free_port) mapper=$(free_port)
  cat >rabbitmq.config <<CONF
[{rabbit, [
  {tcp_listeners, [{"127.0.0.1", $port}]}, {ssl_listeners, [{"127.0.0.1", $secure}]},
  {ssl_options, [{certfile, "$SLUICE_TEST_CA"}, {keyfile, "$key"}]},
  {default_user, <<"sluice">>}, {default_pass, <<"${SLUICE_TEST_PASSWORD//\"/\\\"}">>}
]}, {kernel, [{inet_dist_use_interface, {127, 0, 0, 1}}]}].
CONF
  # Erlang would start a port mapper that outlives it, and listens everywhere.
  serve "${unprivileged[@]}" epmd -address 127.0.0.1 -port "$mapper"
  await epmd -port "$mapper" -names
  serve "${unprivileged[@]}" env HOME="$PWD" ERL_EPMD_PORT="$mapper" ERL_EPMD_ADDRESS=127.0.0.1 RABBITMQ_NODENAME=sluice@localhost RABBITMQ_DIST_PORT="$(free_port)" \
    RABBITMQ_CONFIG_FILE="$PWD/rabbitmq.config" RABBITMQ_CONF_ENV_FILE="$PWD/none" RABBITMQ_MNESIA_BASE="$PWD/data" RABBITMQ_LOG_BASE="$PWD" RABBITMQ_LOGS=- \
    RABBITMQ_ENABLED_PLUGINS_FILE="$PWD/plugins" /usr/lib/rabbitmq/bin/rabbitmq-server
  await grep -q 'Server startup complete' log
  export SLUICE_TEST_RABBITMQ="amqp://sluice@localhost:$port?password_env=SLUICE_TEST_PASSWORD"
  export SLUICE_TEST_AMQPS="amqps://sluice@localhost:$secure?password_env=SLUICE_TEST_PASSWORD&ca=$SLUICE_TEST_CA"
}
