// Package servertest gives tests the servers that make test-services starts.
// The names of the tests that need one start with TestServer.
package servertest

import (
	"os"
	"testing"

	"sluice/dataflow/connect"
)

// Address returns that of a server, by the end of its variable's name: POSTGRES for SLUICE_TEST_POSTGRES.
// Without one the test is skipped or, where the servers were meant to be started, fails.
func Address(t testing.TB, server string) string {
	t.Helper()
	address := os.Getenv("SLUICE_TEST_" + server)
	if address == "" && os.Getenv("SLUICE_REQUIRE_SERVICES") != "" {
		t.Fatalf("SLUICE_TEST_%s is not set", server)
	} else if address == "" {
		t.Skipf("it needs the server of SLUICE_TEST_%s, which make test-services starts", server)
	}
	return address
}

// Connection is Address, parsed.
func Connection(t testing.TB, server string) connect.Connection {
	t.Helper()
	c, err := connect.Parse(Address(t, server))
	if err != nil {
		t.Fatal(err)
	}
	return c
}
