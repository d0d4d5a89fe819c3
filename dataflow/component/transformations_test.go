package component_test

import "testing"

func TestRoutingOptions(t *testing.T) {
	const (
		amounts = "n|5|50|500"
		rules   = "rules: [{name: Big, condition: n >= 100}, {name: Some, condition: n >= 10}, {name: Off, condition: n < 10, active: false}]"
		ten     = "n|1|2|3|4|5|6|7|8|9|10"
	)
	check(t, []option{
		{"route/Some", rules, amounts, "n|50|500"},
		{"route/Some", rules + "|first_only: true", amounts, "n|50"},
		{"route/default", rules, amounts, "n|5"},
		{"route/default", rules + "|first_only: true", amounts, "n|5"},
		{"route/Off", rules, amounts, `!there is no output "Off"`},
		{"route", rules, amounts, "!It has no main output; name one, as in It/Big"},
		{"route/A", `rules: [{name: A, condition: w < "a"}]|case_sensitive: true`, "w|B|b", "w|B"},
		{"route/default", "rules: [{name: default, condition: n > 1}]", amounts, `!"default" cannot name a port`},

		{"sample", "count: 2", ten, "n|1|2"},
		{"sample", "method: after|count: 8", ten, "n|9|10"},
		{"sample/rejected", "count: 1|group_by: [g]", "g,n|a,1|b,2|a,3", "g,n|a,3"},
		{"sample", "method: random|share: 0|seed: 3", ten, "n"},
		{"sample/rejected", "method: random|share: 1", ten, "n"},
		{"sample", "method: random|share: 10", ten, "!not a number from 0 to 1"},

		{"partition/part-2", "parts: 3", ten, "n|2|5|8"},
		{"partition/part-1", "keys: [n]", ten, "!keys counts only with method: hash"},
		{"partition/part-3", "parts: 3", ten, "n|3|6|9"},
		{"partition/part-1", "method: ranges|field: n|bounds: [2, 8]", ten, "n|1|2"},
		{"partition/rejected", "method: ranges|field: n|bounds: [2, 8]", ten, "n|9|10"},
		{"partition/part-3", "method: ranges|field: n|bounds: [2, 8]|open_end: true", ten, "n|9|10"},
		{"partition/part-1", "method: ranges|field: w|bounds: [Z]|case_sensitive: true", "w|a|B", "w|B"},
		{"partition/part-1", "method: ranges|field: n|bounds: [8, 2]", ten, `!"2" is not above the bound before it`},
		{"partition/rejected", "method: expression|expression: n - 1|parts: 8", ten, "n|1|10"},
		// XXH3 of no bytes is 0x2D06800538D394C2, half of which is odd.
		{"partition/part-2", "method: hash|keys: [k]", `k,n|"",1|"",2`, `k,n|"",1|"",2`},

		{"switch", "field: w|cases: [{case: a, output: 1}, {output: 0}]|type: integer|as: n|case_sensitive: false", "w,x|A,1|,2|c,3", "w,x,n|A,1,1|,2,0|c,3,"},
		{"switch", "field: n|cases: [{case: 5, output: few}]", amounts, "n|few|50|500"},
		{"switch", "field: w|cases: [{case: a, output: b}, {default: true}]", "w,x|a,1|c,2", "w,x|b,1|,2"},
		{"switch", "field: w|cases: [{case: none, output: 0}]|type: integer", "w|none|7", "w|0|7"},
		{"switch", "field: w|cases: [{case: none, output: 0}]|type: integer", "w|none|few", `!"few" is not an integer`},
		{"switch", "mode: enhanced|field: n|rules: [{case: n > 5, output: n}]", "n|5|50", "!field counts only with mode: basic"},
		{"switch", "field: n|cases: [{default: true, output: a}, {default: true}]", amounts, "!cases: there are two defaults"},
		{"switch", "field: n|cases: [{case: five}]", amounts, `!cases: row 1: "five" is not an integer`},
		{"switch", "field: n|cases: [{case: 5}, {case: 05}]", amounts, `!cases: "5" is listed twice`},
		{"switch", `mode: enhanced|rules: [{case: n > 100, output: n / 2}, {default: true, output: "0"}, {case: n > 10, output: n}]`, amounts, "n,Value|5,0|50,50|500,250"},
		{"switch", "mode: enhanced|rules: [{default: true, output: n}, {default: true, output: n}]", amounts, "!rules: there are two defaults"},
		{"switch", `mode: enhanced|rules: [{case: n > 1, output: n}, {default: true, output: '"x"'}]`, amounts, "!rules: "},
	})
}

func TestCombiningOptions(t *testing.T) {
	const (
		versions = "id,v,x|2,b,1|1,c,|2,a,3|1,a,4|1,b,5"
		sides    = "id,a,b|1,x,5|2,x,|3,x,1&id,a,b|3,X,2|2,x,7|4,y,"
		original = "keys: [id]|output_type: original|records: [changed]|fields: [{field: b, survivor: "
		on       = "keys: [{left: id, right: id}]"
	)
	check(t, []option{
		{"union", "", "a,b|1,x&b,a|y,2.5&c|z", "a,b,c|1.0,x,|2.5,y,|,,z"},
		{"union", "", "k,a|x,&k,a|y,1.5", "k,a|x,|y,1.5"},
		{"join", on + "|type: left", "id,a|1,x&id,b", "id,a,b|1,x,"},
		{"merge", "keys: [id]|fields: [{field: id, survivor: count}]", versions, "!id is in the primary key"},
		{"union", "inputs: [input-2, input-1]", "a|1&a|2", "a|2|1"},
		{"union", "", "a|1&a|x", "!a is an integer in input-1, but text in input-2; convert one of them first"},
		{"union", "layout: [{name: a}, {name: b, default: none}]", "a,b|1,&a|x", "a,b|1,|x,none"},
		{"union", "layout: [{name: a}, {name: b, default: none}]|keep_defaults: true", "a,b|1,&a|x", "a,b|1,none|x,none"},
		{"union", "", "City|a&city|b", `City,city|a,|,b|warning: "City" and "city" stay two fields; rename one if they are the same`},

		{"sorted-merge", "keys: [{field: n, order: descending}]|nulls_lowest: true", "n,s|3,a|,b&n,s|3,c|2,d", "n,s|3,a|3,c|2,d|,b"},
		{"sorted-merge", "keys: [{field: w}]", "w|a&w|B|a", `!input-2.csv line 3: the key "a" comes after "B": the input input-2 orders text the other way, so set case_sensitive: true`},
		{"sorted-merge", "keys: [{field: w}]|case_sensitive: true", "w|a&w|B|a", "w|B|a|a"},
		{"sequence-checker", "keys: [{field: n}]", "n|1|1|2", "n|1|1|2"},
		{"sequence-checker", "keys: [{field: n}]|unique: true", "n|1|1|2", `!line 3: the key "1" occurs more than once`},
		{"sequence-checker", "keys: [{field: n}]", "n|2|1", `!line 3: the key "1" comes after "2"`},

		{"merge", "keys: [id]", versions, "id,v,x|2,b,1|1,c,"},
		{"merge", "keys: [id]|version: v|input_order: sort", versions, "id,v,x|1,a,4|2,a,3"},
		{"merge", "keys: [id]|version: v|version_descending: true|fields: [{field: x, survivor: last}]", versions, "id,v,x|2,b,3|1,c,4"},
		{"merge", "keys: [id]|fields: [{field: v, survivor: maximum}, {field: x, survivor: minimum}]", versions, "id,v,x|2,b,1|1,c,4"},
		{"merge", "keys: [id]|fields: [{field: v, survivor: count}, {field: x, survivor: sum, expression: $FieldValue * 10}]", versions, "id,v,x|2,2,40|1,3,90"},
		{"merge", "keys: [id]|version: v|fields: [{field: v, survivor: comma-separated, precedence: [c, b]}, {field: x, precedence: [c, b], condition: not IsNull(x)}]", versions, `id,v,x|2,"b,a",1|1,"c,b,a",5`},
		{"merge", "keys: [k]|case_sensitive: false|fields: [{field: n, survivor: sum}]", "k,n|a,1|A,2", "k,n|a,3"},
		{"merge", "keys: [id]|fields: [{field: x, precedence: [a]}]", versions, "!needs a version field"},

		{"reconcile", "keys: [id]|compare: [a]|case_sensitive: false", sides, "id,a_1,a_2,a_changed,b_1,b_2,change|1,x,,true,5,,deleted|2,x,x,false,,7,unchanged|3,x,X,false,1,2,unchanged|4,,y,true,,,inserted"},
		{"reconcile", "keys: [id]|output_type: original", sides, "id,a,b,change|1,x,5,deleted|2,x,7,changed|3,X,2,changed|4,y,,inserted"},
		{"reconcile", "keys: [id]|sort_first: true|sort_second: true", "id|2|1&id|4|3", "id,change|1,deleted|2,deleted|3,inserted|4,inserted"},
		{"reconcile", original + "first}]", sides, "id,a,b,change|2,x,,changed|3,X,1,changed"},
		{"reconcile", original + "second}]", sides, "id,a,b,change|2,x,7,changed|3,X,2,changed"},
		{"reconcile", original + "first-if-not-null}]", sides, "id,a,b,change|2,x,7,changed|3,X,1,changed"},
		{"reconcile", original + "second-if-not-null}]", "id,b|1,1|2,2&id,b|1,|2,3", "id,b,change|1,1,changed|2,3,changed"},
		{"reconcile", original + "higher}]", sides, "id,a,b,change|2,x,7,changed|3,X,2,changed"},
		{"reconcile", original + "lower}]", sides, "id,a,b,change|2,x,7,changed|3,X,1,changed"},
		{"reconcile", original + "expression, expression: $Second - b_1 + id}]", sides, "id,a,b,change|2,x,,changed|3,X,4,changed"},
		{"reconcile", "keys: [id]", "id|1|1&id|1", `id,change|1,unchanged|1,unchanged|warning: the key "1" occurs more than once in the first input`},
		{"reconcile", "keys: [id]|case_sensitive: false", "id|a&id|a|A", `id,change|a,unchanged|a,unchanged|warning: the key "A" occurs more than once in the second input`},
		{"reconcile", "keys: [id]", "id,City|1,a&id,city|1,b", `id,City,city,change|1,a,b,unchanged|warning: "City" and "city" stay two fields; rename one if they are the same`},
		{"reconcile", "keys: [id]", "id|1&no|1", `!there is no second field "id"`},

		{"intersection", on + "|sort_input: true", "id|3|1|2&id,b|1,x|3,y", "id,b|1,x|3,y"},
		{"intersection/only-left", on + "|nulls_equal: true", "id,a|,1|2,2&id,b|,x|3,y", "id,a|2,2"},

		{"check-foreign-key/rejected", "keys: [{field: k, table_field: id, default: 0}]", "k,n|1,a|9,b|,c&id|1|1", "k,n|9,b|,c"},
		{"check-foreign-key", "keys: [{field: k, table_field: id, default: 0}]|allow_nulls: true", "k,n|1,a|9,b|,c&id|1|1", "k,n|1,a|0,b|,c"},

		{"approximate-join/suspicious", on + "|limit: 0.81|compare: [{left: f, right: f, weight: 0.8}, {left: l, right: l, edits: 4, weight: 0.2}]",
			"id,f,l|1,Robert,Dam|2,Al,Li&id,f,l|1,Roberta,Dam|2,Al,Li", "id,f,l,f_2,l_2,f_score,l_score,conformity|1,Robert,Dam,Roberta,Dam,0.75,1,0.8"},
		{"approximate-join", on + "|limit: 1|compare: [{left: f, right: f, ignore: case-and-accents}]", "id,f|1,Zoë&id,f|1,ZOE", "id,f,f_2,f_score,conformity|1,Zoë,ZOE,1,1"},
		{"approximate-join/suspicious", on + "|compare: [{left: f, right: f, edits: 1}]", "id,f|1,abc&id,f|1,xyz", "id,f,f_2,f_score,conformity|1,abc,xyz,0,0"},
		{"approximate-join", on + "|compare: [{left: f, right: f, weight: 0}]", "id,f|1,a&id,f|1,a", "!the weights must add up to more than 0"},
		{"approximate-join/unmatched-right", on + "|compare: [{left: f, right: f}]", "id,f|1,a&id,f|2,a", "id,f|2,a"},
	})
}

func TestReshapingOptions(t *testing.T) {
	const taxes = "p,t,a|Ana,city,1|Bo,state,2|Ana,state,3"
	check(t, []option{
		{"normalize", "groups: 3|map: [{port: group-1, to: v, field: a}, {port: group-2, to: v, field: b}, {port: group-3, to: w, field: a}]", "a,b|1,2.5", "v,w|1.0,|2.5,|,1"},
		{"normalize", "map: [{port: group-1, to: v, field: a}]", "a|1", "!nothing is mapped to group-2"},
		{"normalize", "map: [{port: group-3, to: v, field: a}]", "a|1", `!there is no mapping group "group-3"`},
		{"normalize", "map: [{port: group-1, to: v, field: a}, {port: group-2, to: v, field: b}]", "a,b|1,x", "!v is an integer in group-1, but text in group-2"},
		{"normalize", "mode: split|field: t|separator: /|trim: true|number_as: i", "n,t|1,a / b//c|2,", "n,t,i|1,a,1|1,b,2|1,,3|1,c,4|2,,1"},
		{"normalize", "mode: split|field: t|separator: /|as: part|omit_if_null: part", "n,t|1,a/|2,", "n,t,part|1,a/,a"},

		{"unpivot", "fields: [b, a]|omit_nulls: true", "k,a,b|x,1,|y,2,3", "k,name,value|x,a,1|y,b,3|y,a,2"},
		{"unpivot", "keep: [k]", "k,a,b|x,1,z", "!value is an integer in a, but text in b"},
		{"unpivot", "keep: [k]|as_text: true", "k,a,b|x,1,z", "k,name,value|x,a,1|x,b,z"},

		{"denormalize", "keys: [p]|driver: t|values: [state, city]|input_order: sort", "p,t,a,b|Bo,city,1,x|Al,state,2,y", "p,state_a,state_b,city_a,city_b|Al,2,y,,|Bo,,,1,x"},
		{"denormalize", "keys: [p]|driver: t|values: [City, State]|case_sensitive: false", taxes, "p,City,State|Ana,1,3|Bo,,2"},
		{"denormalize/errors", "keys: [p]|driver: t|values: [city, state]", taxes + "|Ana,city,4",
			`!Ana,city,4,"field t: ""city"" occurs again for the key ""Ana""; sum the records up first, or use a pivot",It,t,city,input-1.csv,5`},
		{"denormalize", "keys: [p]|driver: t|values: [city]|skip_errors: true", taxes, `p,city|Ana,1|error: "state" is not among the driver values|error: "state" is not among the driver values`},

		{"pivot", "column: t|values: [city, state]|function: count|total: all", taxes, "city,state,all|1,2,3"},
		{"pivot", "keys: [p]|column: t|values: [city, state]|function: count|input_order: sort", "p,t|b,city|a,state", "p,city,state|a,0,1|b,1,0"},
		{"pivot", "keys: [p]|column: a|values: [1, 2, 3]|field: t|function: max", taxes, "p,1,2,3|Ana,city,,state|Bo,,state,"},
		{"pivot/errors", "keys: [p]|column: t|values: [state]|field: a", taxes, `!is a new value; add it to values, or name a column for others",It,t,city,input-1.csv,2`},

		{"window", "group_by: [g]|order_by: [{field: n, order: descending}]|fields: [{function: row-number}, {function: rank}, {function: dense-rank}]",
			"g,n|a,1|a,5|b,2|a,5", "g,n,row_number,rank,dense_rank|a,1,3,3,2|a,5,1,1,1|b,2,1,1,1|a,5,2,1,1"},
		{"window", "fields: [{function: fill-down, field: v}, {function: next, field: n}, {function: previous, field: n, rows: 2}]",
			"n,v|1,|2,x|3,|4,y", "n,v,n_next,n_previous|1,,2,|2,x,3,|3,x,4,1|4,y,,2"},
		{"window", "fields: [{function: moving-average, field: n, rows: 2, as: a}, {function: moving-max, field: n, rows: 2, as: m}, {function: running-min, field: n, as: r}, {function: running-count, as: c}]",
			"n|4|1|2", "n,a,m,r,c|4,4,4,4,1|1,2.5,4,1,2|2,1.5,2,1,3"},
		{"window", "group_by: [g]|case_sensitive: false|order_by: [{field: n}]|nulls_lowest: true|fields: [{function: group-first, field: n, as: f}, {function: group-last, field: n, as: l}, {function: group-count, as: c}]",
			"g,n|a,3|A,|a,1", "g,n,f,l,c|a,3,,3,3|A,,,3,3|a,1,,3,3"},
		{"window", "fields: [{function: running-sum, field: f, as: f}]", "f|1E+40|1|-1E+40", "f|1E+40|1E+40|1"},
		{"pivot", "column: t|values: [state]|field: a|total: all|keep_errors: true", taxes, "!state,all\n5,5\n"},
		{"window", "fields: [{function: moving-sum, field: n}]", "n|1", "!moving-sum needs rows"},
		{"window", "fields: [{function: rank}]", "n|1", "!order_by: rank needs an order"},
	})
}

func TestLookupOptions(t *testing.T) {
	const (
		tables = "k|1|3&id,v|1,a|1,b|2,c"
		by     = "keys: [{field: k, table_field: id}]"
		file   = "path: table.csv|keys: [{field: k, table_field: k}]|matches: last"
		bands  = "n|0|5|10|20&lo,hi,v|,5,a|5,10,b|15,,c"
		within = "matches: all|keys: [{field: n, table_field: lo, to: hi"
	)
	check(t, []option{
		{"lookup", by, tables, "k,v|1,a|3,|warning: 1 of the records matched several rows of the table, and got the first; set matches to say which you want"},
		{"lookup", by + "|matches: first|on_missing: warning|assign: source", tables, `k,v|1,a|3,3|warning: "3" is not in the lookup table`},
		{"lookup", by + "|matches: last|on_missing: error|assign: value|value: none", tables, `k,v|1,b|3,none|error: "3" is not in the lookup table`},
		{"lookup", by + "|matches: all|on_missing: error|skip_errors: true", tables, `k,v|1,a|1,b|error: "3" is not in the lookup table`},
		{"lookup", by + "|matches: first|outputs: [{field: v, as: k}, {field: id}]", tables, "k,id|a,1|,"},
		{"lookup", "keys: [{field: a, table_field: a}, {field: b, table_field: b}]|case_sensitive: false", "a,b,v|1,X,own&a,b,v|1,y,no|1,x,yes", "a,b,v,v_2|1,X,own,yes"},
		{"lookup", within + "}]", bands, "n,v|0,a|5,a|5,b|10,b|20,c"},
		{"lookup", within + ", bounds: to}]", bands, "n,v|0,a|5,a|10,b|20,c"},
		{"lookup", within + ", bounds: neither}]", bands, "n,v|0,a|5,|10,|20,c"},
		{"lookup", by, "k|x&id|1", "!k is text on one side, but id is an integer on the other; convert"},

		{"list-lookup", "keys: [c]|list: [{source: de, value: Germany}]|case_sensitive: false", "c|DE|FR", "c,Value|DE,Germany|FR,"},
		{"list-lookup", "keys: [c, y]|list: [{source: [DE, 2024], value: [19, VAT]}]|outputs: [{name: rate, type: decimal, scale: 1}, {name: c}]", "c,y|DE,2024|DE,1999", "c,y,rate|VAT,2024,19.0|,1999,"},
		{"list-lookup", "keys: [c]|list: [{source: de, value: Germany}]|value: other", "c|FR", "!value counts only with assign: value"},
		{"list-lookup", "keys: [n]|ranges: true|list: [{up_to: 9.5, value: low}, {source: 10, value: high}]", "n|9|10", "n,Value|9,low|10,high"},
		{"list-lookup", "keys: [c, y]|list: [{source: DE}]", "c,y|DE,1", "!row 1 has 1 source values, not 2"},

		{"file-lookup", file, "k|1|3", "k,v,w|1,b,y|3,,"},
		{"file-lookup", file + "|file_type: delimited|delimiter: ;|header: true|table_layout: [{name: k, type: integer}, {name: v}, {name: w}]|outputs: [{field: w}]", "k|2", "k,w|2,z"},
		{"file-lookup", file + "|file_type: excel|sheet: A", "k|1", "!table.csv"},
		{"file-lookup", "path: gone.csv|keys: [{field: k, table_field: k}]", "k|1", "!path: gone.csv"},
		{"file-lookup", "path: table.csv|keys: [{field: k, table_field: key}]", "k|1", `!keys: there is no table field "key"`},
	})
}

func TestRecordOptions(t *testing.T) {
	check(t, []option{
		{"sequence", "start: 0|step: -2|as: n", "a|x|y", "a,n|x,0|y,-2"},
		{"sequence", "start: 9223372036854775807", "a|x|y", "!error: the result is out of range"},
		{"variables", "variables: [{name: a, value: 1.2.2024, type: date, format: d.M.yyyy}, {name: b}]", "a|x", "a,a_2,b|x,2024-02-01,"},
		{"key-generator", "parts: [{field: a, start: 2, length: 2, case: lower}, {field: n, start: 2, from_end: true}, {field: b}]|as: k", "a,n,b|ABCD,123,", "a,n,b,k|ABCD,123,,bc12"},
		{"key-generator", "parts: [{field: a, keep: digits}, {field: a, keep: letters-and-digits}, {field: a, keep: no-spaces}]", "a|é-1 x", "a,key|é-1 x,1é1xé-1x"},

		{"data-quality-rules", "rules: [{condition: n > 1, severity: warning}, {condition: n > 2, field: n, message: is 100% wrong}, {condition: n > 9, active: false}]", "n|1|3",
			`n|1|3|warning: fails the rule n > 1|error: "1" is 100% wrong`},
		{"data-quality-rules/errors", "rules: [{condition: n > 1}, {condition: n > 2}]", "n|1|3", "!1,fails the rule n > 1; fails the rule n > 2,It"},
		{"assert", "min_records: 3", "n|1|3", `n|1|3|error: the count of records is "2", and must be at least 3`},
		{"assert", "max_records: 1|message: Too many", "n|1|3", `n|1|3|error: Too many: the count of records is "2", and must be at most 1`},
		{"assert", "each: n > 1", "n|1|3", "n|1|3|error: n > 1 is false"},
		{"assert", "totals: [{field: g, function: group-by}, {field: n, function: sum}]|condition: n = 0", "g,n|a,1|b,2|a,-1", `g,n|a,1|b,2|a,-1|error: n = 0 is false, with g "b", n "2", records "1"`},
		{"messages", "prefix: m|fields: [errors, message]", "n|1", "n,merrors,mmessage|1,0,"},
		{"record-log", "path: log.csv|records: errors|with_fields: false", "n|1", "status,errors,warnings,message,object,field,text,file,line"},
		{"trash", "", "n|1", "n|1"},

		{"data-generator", "records: 2|fields: [{name: p, type: decimal, scale: 2, from: 0.99}, {name: t, type: time, from: '23:59:59'}, {name: r, method: random, from: 7, to: 7}, {name: z, nulls: 1}]", "",
			"p,t,r,z|0.99,23:59:59,7,|1.00,00:00:00,7,"},
		{"data-generator", "fields: [{name: r, method: random, from: 2, to: 1}]", "", "!to is below from"},
	})
}

func TestDimensionOptions(t *testing.T) {
	const (
		inputs = "k,a,b,c|1,A2,B,C|2,A,B2,C2|3,A,B,C2|4,A,B,C|6,A,B,C" +
			"&id,k,a,b,c,was,to,now|10,1,A,old,C,,2020-01-01,false|11,1,A,B,C,,9999-12-31,true|12,2,A,B,C,,9999-12-31,true|13,3,A,B,C,C0,9999-12-31,true|14,4,A,B,C,,9999-12-31,true|15,5,A,B,C,,9999-12-31,true"
		dated    = "keys: [k]|others: type-2|valid_from: from|valid_to: to|effective: "
		begun    = "k,a|1,x&k,a,from,to|1,y,2024-01-01,"
		head     = "id,k,a,b,c,was,to,now"
		settings = `keys: [k]|fields: [{field: b, change: type-2}, {field: c, change: type-3, previous: was}]|surrogate_key: id|valid_to: to|open_end: 9999-12-31|current_flag: now|effective: '"2024-05-01"'`
	)
	check(t, []option{
		{"scd/insert", settings, inputs, head + "|16,2,A,B2,C2,C,9999-12-31,true|17,6,A,B,C,,9999-12-31,true"},
		{"scd/update", settings, inputs, head + "|10,1,A2,old,C,,2020-01-01,false|11,1,A2,B,C,,9999-12-31,true|12,2,A,B,C,,2024-05-01,false|13,3,A,B,C2,C,9999-12-31,true"},
		{"scd/unchanged", settings, inputs, head + "|14,4,A,B,C,,9999-12-31,true|15,5,A,B,C,,9999-12-31,true"},
		{"scd/insert", "keys: [k]|surrogate_key: id|surrogate_start: 1|case_sensitive: false", "k|a|B&id,k|7,b", "id,k|1,a"},
		{"scd/insert", "keys: [k]|surrogate_key: id|surrogate_start: 6", "k|a|c&id,k|7,b", `!"7" is in the dimension already`},
		{"scd/update", dated + `'"2023-12-31"'`, begun, `!the key "1" changes on "2023-12-31", before its current row began on "2024-01-01"`},
		{"scd/update", dated + `'"2024-01-01"'`, begun, "k,a,from,to|1,y,2024-01-01,2024-01-01"},
		{"scd/insert", "keys: [k]", "k,City|2,x&k,city|1,y", `k,city|2,|warning: "City" and "city" stay two fields; rename one if they are the same`},
		{"scd/unchanged", "keys: [k]|skip_errors: true|layout: [{name: a}]", "k,a|1,x&k,a|1,5", `a|5|error: "x" is not an integer`},
		{"scd/update", "keys: [k]|others: type-0", "k,a|1,x&k,a|1,y", "k,a"},
		{"scd/update", "keys: [k]", "k,a|1,x|1,z&k,a|1,y", `!line 3: the key "1" occurs more than once in the records`},
		{"scd/insert", "keys: [k]|others: type-2", "k,a|1,x&k,a|1,y", "!type 2 needs valid_to or current_flag"},
	})
}
