package database_test

import (
	"strings"
	"testing"

	"sluice/dataflow/connect"
	"sluice/dataflow/connect/database"
)

func TestScriptsAreCutAtTheRightSemicolons(t *testing.T) {
	for _, c := range []struct{ scheme, script, want string }{
		{"sqlite", "a; ; b 'x;''y' \"z;\" [;] -- ;\n; /* ; */", "a|b 'x;''y' \"z;\" [;] -- ;"},
		{"sqlite", "CREATE TEMP TRIGGER t AFTER INSERT ON a BEGIN b CASE WHEN 1 THEN 2 END; c; END; d", "CREATE TEMP TRIGGER t AFTER INSERT ON a BEGIN b CASE WHEN 1 THEN 2 END; c; END|d"},
		{"sqlite", "UPDATE a SET begin = 1; b", "UPDATE a SET begin = 1|b"},
		{"postgres", "DO $x$ a; $$; $x$; b E'\\';' c::int, :d, '\\'; e", "DO $x$ a; $$; $x$|b E'\\';' c::int, ?, '\\'|e"},
		{"mysql", "a 'x\\';' `;` # ;\n; b @c := :[d e]", "a 'x\\';' `;` # ;|b @c := ?"},
		{"mysql", "CREATE PROCEDURE p() BEGIN IF a THEN b; END IF; CASE c WHEN 1 THEN d; END CASE; END; e", "CREATE PROCEDURE p() BEGIN IF a THEN b; END IF; CASE c WHEN 1 THEN d; END CASE; END|e"},
		{"sqlserver", "CREATE PROCEDURE p AS a; b [\ngo\n] go\n GO \nc; d", "CREATE PROCEDURE p AS a; b [\ngo\n] go|c; d"},
		{"oracle", "CREATE TABLE event (a INT); b", "CREATE TABLE event (a INT)|b"},
		{"oracle", "a q'[';]'; BEGIN b; END; c", "a q'[';]'|BEGIN b; END;|c"},
		{"oracle", "DECLARE n NUMBER; BEGIN b; END; c", "DECLARE n NUMBER; BEGIN b; END;|c"},
		{"oracle", "CREATE PROCEDURE p IS n NUMBER; BEGIN b; END; c", "CREATE PROCEDURE p IS n NUMBER; BEGIN b; END;|c"},
	} {
		at, _ := connect.Parse(c.scheme + "://host")
		statements, err := database.At(at).Script(c.script, database.Scope{Record: true})
		var got []string
		for _, s := range statements {
			got = append(got, s.Text())
		}
		if err != nil || strings.Join(got, "|") != c.want {
			t.Errorf("%s gives %q, %v", c.script, got, err)
		}
	}
}

func TestRenameFields(t *testing.T) {
	names := map[string]string{"a": "unit price", "b c": "d", "int": "no"}
	got := database.RenameFields("x = :a AND y = :[b c]::int AND z = ':a'", func(name string) string { return names[name] })
	if want := "x = :[unit price] AND y = :d::int AND z = ':a'"; got != want {
		t.Error(got)
	}
}
