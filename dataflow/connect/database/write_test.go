package database_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"sluice/dataflow/job"
)

const (
	into = "name: Out, kind: database-destination, from: In, table: t"
	from = "name: It, kind: database-source, table: t"
)

func typesAtTheirExtremes(s *site) {
	s.table("t", "")
	long := strings.Repeat("é😀", 40_000)
	content := `id,i,whole,cents,any,f,b,d,t,dt,at,text,bytes
1,9223372036854775807,99999999999999999999999999999999999999,999999999999999999999999999999999999.99,12345678901.123456789012345678901234567,1.7976931348623157E+308,true,9999-12-31,23:59:59.999999,9999-12-31 23:59:59.999999,9999-12-31T23:59:59.999999Z,"a	b\N\
""c"" ",00ff5c0a
2,-9223372036854775808,-99999999999999999999999999999999999999,-0.01,-0.000000000000000000000000001,5E-324,false,0001-01-01,00:00:00,0001-01-01 00:00:00,0001-01-01T00:00:00Z,"",00
3,,,,,,,,,,,,
4,0,0,1234567890123.45,100,0.1,true,1582-10-10,12:00:00.000001,1969-12-31 23:59:59.5,2038-01-19T03:14:08Z,` + long + `,
5,9007199254740993,9007199254740993,90071992547409.93,0.30000000000000004,-1.2345678901234567E-100,false,2024-02-29,00:00:01,2024-03-31 02:30:00,1970-01-01T00:00:00Z,007,
`
	s.file("in.csv", content)
	s.run(`{name: In, kind: delimited-source, path: in.csv, layout: [{name: id, type: integer}, {name: i, type: integer}, {name: whole, type: decimal, scale: 0},
		{name: cents, type: decimal, scale: 2}, {name: any, type: decimal}, {name: f, type: float}, {name: b, type: boolean}, {name: d, type: date}, {name: t, type: time},
		{name: dt, type: datetime}, {name: at, type: instant}, {name: text}, {name: bytes, type: binary}]}`, into+", create: true, keys: [id]")
	j := s.check(from, "{name: Out, kind: delimited-destination, from: It, path: out.csv}")
	var types []string
	for _, field := range j.Object("It").Output("").Layout {
		types = append(types, field.Type.String())
	}
	s.is(strings.Join(types, " "), "integer integer decimal(0) decimal(2) decimal float boolean date time datetime instant text binary")
	if _, err := j.Run(s.Context(), job.RunOptions{}); err != nil {
		s.Fatal(err)
	}
	out, _ := os.ReadFile(filepath.Join(s.folder, "out.csv"))
	s.is(strings.ReplaceAll(string(out), long, "LONG"), strings.ReplaceAll(content, long, "LONG"))
	// The database itself has them as what they are.
	s.is(s.raw("SELECT `id` FROM `t` WHERE `i` > 9007199254740992 AND `cents` > 5 AND `d` > '2024-02-28' ORDER BY `id`"), "1|5")
	s.is(s.raw("SELECT `id` FROM `t` WHERE `text` IS NULL"), "3")
	s.is(s.preview("It", "name: It, kind: sql-source, query: 'SELECT `cents`, `f`, `dt` FROM `t` WHERE `id` = 5'"), "cents,f,dt|90071992547409.93,-1.2345678901234567E-100,2024-03-31 02:30:00")
}

func hostileNamesAndValues(s *site) {
	name, field, value := "t\"';]`{row} %s -- x", "a\"'`];?$1 {table} b", "x'; DROP TABLE t; --"
	quoted := func(text string) string {
		data, _ := json.Marshal(text)
		return strings.ReplaceAll(string(data), "`", `\u0060`)
	}
	s.table(name, "")
	s.table("t", "`n` INTEGER", "1")
	header := `"` + strings.ReplaceAll(field, `"`, `""`) + `",v`
	load := "name: Out, kind: database-destination, from: In, create: true, action: upsert, table: " + quoted(name) + ", keys: [" + quoted(field) + "]"
	s.run(s.csv(header+"|"+value+`,old|\',"""; ${text} :v"`), load)
	s.run(s.csv(header+"|"+value+",new"), load)
	s.is(s.preview("It", "name: It, kind: database-source, table: "+quoted(name)), header+`|\',"""; ${text} :v"|`+value+",new")
	s.is(s.preview("It", s.csv("k|"+value), "name: It, kind: database-lookup, from: In, table: "+quoted(name)+", keys: [{field: k, table_field: "+quoted(field)+"}]"), "k,v|"+value+",new")
	s.is(s.preview("It", "name: It, kind: sql-source, query: 'SELECT ${text} AS `v` FROM `t` WHERE `n` < ${limit}; -- ; '"), "v|"+value)
	s.has(s.preview("It", from+`, where: "'${text}' = 'x'"`), `where: \$\{text\} is a value, which goes neither in quotes`)
	s.has(s.preview("It", from+`, where: "1 = 1; DELETE FROM t"`), "it takes one statement")
	s.is(s.raw("SELECT count(*) FROM `t`"), "1")
}

func valuesThatDoNotFit(s *site) {
	s.table("t", "`code` VARCHAR(3), `price` DECIMAL(4,2), `n` SMALLINT, `day` DATE", "'old', 1, 1, NULL")
	for lines, cause := range map[string]string{
		"code|abc|abcd":                         `field code: the column is .*\(3\), but "abcd" has 4 characters`,
		`code|äöü|"ab  "`:                       `field code: .* has 4 characters`,
		"price|1.5|1.005":                       `field price: the column is .*\(4,2\), but "1.005"`,
		"price|99.99|100":                       `field price: .* "100.00" is too large`,
		"n|1|2.5":                               `field n: .*"2.5"`,
		"n|1|x":                                 `field n: .*"x" is not an integer`,
		"day|2024-01-31 00:00|2024-01-31 08:05": `field day: `,
	} {
		s.fails(`^Out: in.csv line 3, `+cause, s.csv(lines), into+", empty: true")
	}
	if s.Scheme != "sqlite" { // whose integers all have 64 bits
		s.fails(`line 3, field n: .* "32768" is out of range`, s.csv("n|-32768|32768"), into)
	}
	s.is(s.raw("SELECT `code` FROM `t`"), "old")
}

func violatedConstraints(s *site) {
	s.table("parent", "`id` INTEGER PRIMARY KEY", "1")
	s.table("t", "`id` INTEGER PRIMARY KEY, `p` INTEGER NOT NULL CHECK (`p` <> 7), FOREIGN KEY (`p`) REFERENCES `parent` (`id`)", "0, 1")
	lines := []string{"id,p"}
	for id := 1; id <= 3000; id++ {
		lines = append(lines, fmt.Sprint(id, ",1"))
	}
	lines[1200], lines[1201], lines[2500], lines[3000] = "5,1", "1201,", "2500,9", "3000,7"
	in := s.csv(strings.Join(lines, "|"))
	s.options.BlockSize = 4096
	report := s.fails(`^Out: in.csv line 1201: (?i).*(duplicate|unique)`, in, into+", empty: true")
	s.is(report.Aftermath(), "Nothing was written.")
	s.is(s.raw("SELECT * FROM `t`"), "0,1")

	report = s.run(in, into, "{name: Refused, kind: select, from: Out/errors, fields: [id, error_line]}", "{name: Log, kind: delimited-destination, from: Refused, path: log.csv}")
	log, _ := os.ReadFile(filepath.Join(s.folder, "log.csv"))
	s.is(string(log), "id,error_line\n5,1201\n1201,1202\n2500,2501\n3000,3001\n")
	s.is(s.raw("SELECT count(*) FROM `t`"), "2997")
	s.is(fmt.Sprint(report.Outputs[0].Path, " ", report.Outputs[0].Records, " ", report.SkippedRecords), "t in db 2996 4")
}

func actions(s *site) {
	s.table("t", "`id` INTEGER PRIMARY KEY, `name` VARCHAR(9) NOT NULL, `other` VARCHAR(9) DEFAULT 'dft'", "1, 'a', 'x'", "2, 'b', 'y'", "3, 'c', 'z'")
	all := func() string { return s.raw("SELECT * FROM `t` ORDER BY `id`") }
	s.run(s.csv("NAME,id|B,2|d,4|D,4|BB,2|e,5"), into+", action: upsert")
	s.is(all(), "1,a,x|2,BB,y|3,c,z|4,D,dft|5,e,dft")
	s.fails(`^Out: in.csv line 3: t has no row to update with the key "9"`, s.csv("id,other|1,q|9,q"), into+", action: update")
	s.is(fmt.Sprint(s.run(s.csv("id,other|1,|9,q"), into+", action: update, on_missing: warning").Warnings), "1")
	s.run(s.csv("other,name|dft,same"), into+", action: update, keys: [other]")
	s.is(all(), "1,a,NULL|2,BB,y|3,c,z|4,same,dft|5,same,dft")
	s.fails(`^Out: in.csv line 3: (?i).*null`, s.csv("id,name|1,ok|2,"), into+", action: upsert")
	s.run(s.csv("id,note|4,gone|8,never"), into+", action: delete, keys: [id], on_missing: none")
	s.run(s.csv("id,name|3,new"), into+", action: replace, where: '`id` > ${limit}'")
	s.is(all(), "1,a,NULL|2,BB,y|3,new,dft")
	s.file("in.csv", "id,name\n")
	s.run("{name: In, kind: delimited-source, path: in.csv, layout: [{name: id, type: integer}, {name: name}]}", into+", empty: true")
	s.is(all(), "")
}

// The destinations of one database go in the flow's order, and with the files succeed or fail as one.
func oneTransaction(s *site) {
	s.table("parent", "`id` INTEGER PRIMARY KEY")
	s.table("t", "`id` INTEGER, FOREIGN KEY (`id`) REFERENCES `parent` (`id`)")
	s.table("fresh", "")
	flow := []string{
		s.csv("id|2|1"), "{name: Slow, kind: sort, from: In, keys: [{field: id}]}", "name: Parents, kind: database-destination, from: Slow, table: parent", into,
		"name: Fresh, kind: database-destination, from: In, table: fresh, create: true", "{name: File, kind: delimited-destination, from: In, path: out.csv}",
	}
	s.fails("Last: statement 1", append(flow, "name: Last, kind: database-execute, when: after, statements: 'INSERT INTO `t` VALUES (3)'")...)
	s.is(s.raw("SELECT count(*) FROM `parent`"), "0")
	tables, _ := s.Tables(s.Context())
	if _, err := os.Stat(filepath.Join(s.folder, "out.csv")); err == nil || strings.Contains(fmt.Sprint(tables), "fresh") {
		s.Errorf("a file or a table is left: %v", tables)
	}
	s.run(append(flow, "name: It, kind: database-source, table: fresh, phase: 1", "{name: Copy, kind: delimited-destination, from: It, path: copy.csv}")...)
	s.is(s.raw("SELECT count(*) FROM `t`"), "2")
	copied, _ := os.ReadFile(filepath.Join(s.folder, "copy.csv"))
	s.is(string(copied), "id\n2\n1\n")
}

func readAndReplaced(s *site) {
	s.table("t", "")
	s.run("{name: In, kind: data-generator, records: 30000, fields: [{name: id}]}", into+", create: true, keys: [id]")
	s.options.BlockSize = 4096
	s.run(from, "{name: In, kind: expression, from: It, fields: [{name: id, expression: id * 2}]}", into+", empty: true")
	s.is(s.raw("SELECT count(*), max(`id`) FROM `t`"), "30000,60000")
	if s.Scheme != "sqlite" { // the statement would shut out the reader, were that not first
		s.run("name: Wipe, kind: database-execute, statements: 'TRUNCATE TABLE `t`'", from, "{name: In, kind: sample, from: It, count: 5}", into)
		s.is(s.raw("SELECT count(*), max(`id`) FROM `t`"), "5,10")
	}
}

func noEffects(s *site) {
	s.table("t", "`id` INTEGER", "1")
	s.table("fresh", "")
	flow := []string{
		s.csv("id|2"), into + ", empty: true", "name: New, kind: database-destination, from: In, table: fresh, create: true",
		"name: Each, kind: database-execute, from: In, statements: 'DELETE FROM `t`'", "name: Once, kind: database-execute, statements: 'DELETE FROM `t`'",
	}
	for _, object := range []string{"Out", "New", "Each"} {
		s.is(s.preview(object, flow...), "id|2")
	}
	if report, err := s.check(flow...).Run(s.Context(), job.RunOptions{DryRun: true}); err != nil || report.Written() != nil {
		s.Error(err, report.Written())
	}
	for _, query := range []string{"DELETE FROM `t`", "SELECT 1 AS n; DELETE FROM `t`", "WITH d AS (DELETE FROM `t` RETURNING 1) SELECT * FROM d", "WITH d AS (SELECT 1) DELETE FROM `t` RETURNING 1"} {
		s.has(s.preview("It", "name: It, kind: sql-source, query: '"+query+"'"), "It: ")
	}
	s.is(s.raw("SELECT * FROM `t`"), "1")
	s.has(s.preview("It", "name: It, kind: database-source, table: fresh"), `there is no table "fresh"`)
}

func statements(s *site) {
	s.table("t", "")
	s.run(s.csv("id,a b|1,x;y|2,"), "name: Last, kind: database-execute, when: after, statements: 'UPDATE `t` SET `id` = `id` * 10'",
		"name: Each, kind: database-execute, from: In, statements: 'INSERT INTO `t` VALUES (:id, :[a b]); INSERT INTO `t` VALUES (:id + 2, '';:id'')'",
		"name: First, kind: database-execute, statements: 'CREATE TABLE `t` (`id` INTEGER PRIMARY KEY, `v` VARCHAR(30)); /* ; */ INSERT INTO `t` VALUES (0, ${text});'")
	want := "0,x'; DROP TABLE t; --|10,x;y|20,NULL|30,;:id|40,;:id"
	s.is(s.raw("SELECT * FROM `t` ORDER BY `id`"), want)
	s.fails(`^Each: in.csv line 3: statement 1 \(INSERT INTO\)`, s.csv("id|5|10"), "name: Each, kind: database-execute, from: In, statements: 'INSERT INTO `t` (`id`) VALUES (:id)'")
	// An object that reads the errors of the last statements comes after them all the same.
	s.table("log", "")
	s.run("name: It, kind: database-execute, when: after, statements: 'UPDATE `t` SET `id` = -1 WHERE `id` = 0'", "name: Log, kind: database-destination, from: It/errors, table: log, create: true")
	s.is(s.raw("SELECT count(*) FROM `log`")+s.raw("SELECT min(`id`) FROM `t`"), "0-1")
	s.raw("UPDATE `t` SET `id` = 0 WHERE `id` = -1")
	s.fails("leave out COMMIT", "name: It, kind: database-execute, statements: 'DELETE FROM `t`; COMMIT'")
	s.fails(`there is no field "di"`, s.csv("id|5"), "name: It, kind: database-execute, from: In, statements: 'DELETE FROM `t` WHERE `id` = :di'")
	// Whether or not the second statement would commit by itself, the first is undone.
	s.fails("It: statement [23]", "name: It, kind: database-execute, statements: 'DELETE FROM `t`; CREATE INDEX i ON `t` (`v`); DELETE FROM nowhere'")
	s.is(s.raw("SELECT * FROM `t` ORDER BY `id`"), want)
	if s.Scheme == "mysql" {
		report := s.fails("It: statement 2", "name: It, kind: database-execute, statements: 'CREATE INDEX i ON t (v); DELETE FROM nowhere'")
		s.is(report.Aftermath(), "Done, and not undone: It ran statement 1 (CREATE INDEX).")
		s.table("old", "")
		s.raw("CREATE TABLE old (id INTEGER) ENGINE = MyISAM")
		s.fails("cannot undo a load that fails", s.csv("id|1"), "name: Out, kind: database-destination, from: In, table: old")
	}
}

func mistakes(s *site) {
	s.table("orders", "`id` INTEGER, `amount` INTEGER")
	s.fails(`It: table: db: there is no table "order"; did you mean "orders"\?`, "name: It, kind: database-source, table: order")
	s.fails(`Out: table: db: there is no table "t".*set create: true`, s.csv("id|1"), into)
	s.fails(`there is no column "amout"; did you mean "amount"\?`, s.csv("amout|1"), "name: Out, kind: database-destination, from: In, table: ORDERS")
	s.fails(`orders has no primary key`, s.csv("id,amount|1,2"), "name: Out, kind: database-destination, from: In, table: orders, action: update")
	s.fails(`It: table: .*(?i)nope`, "name: It, kind: database-source, table: orders, where: '`nope` = 1'")
	s.fails(`It: table: there is no column "gone"`, "name: It, kind: database-source, table: orders, layout: [{name: gone}]")
	s.fails(`It: query: `, "name: It, kind: sql-source, query: SELECT FROM WHERE")
}
