package component_test

import "testing"

func TestCleanse(t *testing.T) {
	for _, c := range []struct{ settings, input, want string }{
		{"remove: [all-whitespace]", "a|x y\u00a0z", "a|xyz"},
		{"remove: [outer-whitespace]|fields: [a]", "a,b|  x  y ,z ", "a,b|x  y,z "},
		{"remove: [tabs-and-line-breaks]", "a,b|\"x\ty|z\",1", "a,b|xyz,1"},
		{"remove: [letters, punctuation]", "a|Tel. 555-12", "a| 55512"},
		{"remove: [digits]", "a,n|x1,12", "a,n|x,12"},
		{"remove_characters: €x", "a|€5x", "a|5"},
		{"null_text_to_blank: true|null_numbers_to_zero: true", "a,n,k|x,1.50,1|,,2", `a,n,k|x,1.50,1|"",0.00,2`},
		{"case: title", "a|ÉMILE zola", "a|Émile Zola"},
		{"find: a.|replace: $1", "w|a.A.ab", "w|$1A.ab"},
		{"find: é.|replace: $1|case_sensitive: false", "w|é.É.éb", "w|$1$1éb"},
		{`find: \s\x2E|replace: \d045\\$|search_mode: extended`, "w|a .b c", `w|a-\$b c`},
		{`find: (\d+)-(\d+)|replace: $2x$1|search_mode: regular-expression|case: upper`, "w|no 1-22", "w|NO 22X1"},
		{"find: (|search_mode: regular-expression", "w|a", "!is not a regular expression"},
		{"replace: x", "w|a", "!say what to replace"},
		{"case: lower|expression: $FieldValue + '!'", "a,b,n|X,Y,1", "a,b,n|x!,y!,1|warning: expression: it is not applied to n, whose type it does not fit"},
		{"fields: [n]|expression: $FieldValue + '!'", "a,n|X,1", "!for the field n, position 13"},
		{"expression: Trim($FieldValu)", "a|X", "!did you mean $FieldValue?"},
	} {
		check(t, []option{{"cleanse", c.settings, c.input, c.want}})
	}
}
