packages="dbus-daemon dbus-bin gnome-keyring"

start() {
  local bus=unix:path=$PWD/bus
  serve dbus-daemon --session --nofork --address "$bus"
  await test -S bus
  printf %s "$SLUICE_TEST_PASSWORD" >password
  serve env -i PATH="$PATH" HOME="$PWD" XDG_RUNTIME_DIR="$PWD" DBUS_SESSION_BUS_ADDRESS="$bus" \
    sh -c 'exec gnome-keyring-daemon --foreground --unlock --components=secrets <password'
  await dbus-send --bus="$bus" --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner string:org.freedesktop.secrets
  export SLUICE_TEST_KEYRING=$bus
}
