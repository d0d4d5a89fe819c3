package component_test

import "testing"

// In these cases ' stands for a double quote, and records that start with { are JSON Lines.
func TestNestedRecords(t *testing.T) {
	const (
		ana    = "{'name':'Ana','home':{'city':'Oslo'},'orders':[{'id':1,'late':true,'lines':[{'n':2},{'n':1}]},{'id':2,'late':false,'lines':[]}]}"
		bo     = "{'name':'Bo','home':{'city':'Bern'},'orders':[]}"
		people = ana + "|" + bo
		hide   = "{name: home, action: hide}, {name: orders/lines, action: hide}"
		shops  = "k,s|1,a|2,b|,c&k,o|2,x|9,y|2,z|,w"
		before = "{'k':1,'v':'a','c':[{'i':1,'n':1},{'i':2,'n':2},{'i':3,'n':3}]}"
		after  = "{'k':1,'v':'b','c':[{'i':4,'n':4},{'i':2,'n':9},{'i':1,'n':1}]}"
	)
	check(t, []option{
		{"filter", "condition: Any(orders, late)", people, ana},
		{"sort", "keys: [{field: home.city}]", people, bo + "|" + ana},
		{"sort", "keys: [{field: orders}]", people, "!orders is a collection, which has no order"},
		{"distinct", "", people + "|" + ana, people},
		{"route/late/orders/lines", "rules: [{name: late, condition: \"Any(orders, late)\"}]", people, "n|2|1"},
		{"select", "fields: [name, home.city]", people, "name,home.city|Ana,Oslo|Bo,Bern"},
		{"aggregate", "fields: [{field: home.city, function: group-by}, {function: count}]", people, "home.city,count|Oslo,1|Bern,1"},
		{"union", "", "{'m':{'a':1},'c':[{'x':1.5}]}&{'m':{'b':'t','a':2.5},'c':[]}", "{'m':{'a':1.0,'b':null},'c':[{'x':1.5}]}|{'m':{'a':2.5,'b':'t'},'c':[]}"},
		{"union", "", "{'m':{'a':1}}&{'m':{'a':true}}", "!m is a member in input-1, but a member in input-2 whose fields have other types"},
		{"passthru", "layout: [{name: orders, type: collection, fields: [{name: id, type: decimal, scale: 1}, {name: via, default: sea}]}, {name: home}]", ana,
			`{'orders':[{'id':1.0,'via':'sea'},{'id':2.0,'via':'sea'}],'home':'{\'city\':\'Oslo\'}'}`},
		{"passthru", "layout: [{name: home, type: collection}]", ana, "!home: a member cannot become a collection"},
		{"passthru", "layout: [{name: c, type: collection, fields: [{name: value, path: ., type: integer}]}]", "c|[1]|[x]", `{'c':[1]}|{'c':null}|error: "[x]" is not a JSON array`},

		{"tree-join", "nodes: [{input: child, keys: [k], drop_keys: true}]", shops, "{'k':1,'s':'a','child':[]}|{'k':2,'s':'b','child':[{'o':'x'},{'o':'z'}]}|{'k':null,'s':'c','child':[]}"},
		{"tree-join/unmatched-child", "nodes: [{input: child, keys: [k]}]", shops, "k,o|9,y|,w"},
		{"tree-join/unmatched-child", "nodes: [{input: child, keys: [k], as: member}]", shops, "k,o|9,y|,w"},
		{"tree-join", "nodes: [{input: child, name: m, keys: [k], as: member, drop_keys: true}]", shops, "{'k':1,'s':'a','m':null}|{'k':2,'s':'b','m':{'o':'x'}}|{'k':2,'s':'b','m':{'o':'z'}}|{'k':null,'s':'c','m':null}"},
		{"tree-join", "nodes: [{input: child, keys: [c], parent_keys: [p]}, {input: input-3, name: d, under: child, keys: [o], drop_keys: true}]|case_sensitive: false",
			"p|A&c,o|a,1|a,2&o,n|2,x|2,y", "{'p':'A','child':[{'c':'a','o':1,'d':[]},{'c':'a','o':2,'d':[{'n':'x'},{'n':'y'}]}]}"},
		{"tree-join", "nodes: [{input: child, name: s, keys: [k]}]", shops, `!parent has a field "s" already`},
		{"tree-join", "nodes: [{input: child, under: child, keys: [k]}]", shops, "!the input child needs a row that puts it under parent"},

		{"tree-transform", "fields: [{name: n, in: orders, expression: \"Sum(lines, n * v)\"}, {name: v, in: orders, expression: Length(name), variable: true}, {name: most, expression: \"Max(orders, n)\"}]|collections: [" + hide + "]",
			ana, "{'name':'Ana','orders':[{'id':1,'late':true,'n':9},{'id':2,'late':false,'n':null}],'most':9}"},
		{"tree-transform/orders/lines", "collections: [{name: orders/lines, sort_by: [n]}]", people, "n|1|2"},
		{"tree-transform", "collections: [{name: home, action: flatten}, {name: orders/lines, action: hide}, {name: orders, action: flatten, count: 2}]", people,
			"name,home_city,orders_1_id,orders_1_late,orders_2_id,orders_2_late|Ana,Oslo,1,true,2,false|Bo,Bern,,,,"},
		{"tree-transform", "collections: [" + hide + ", {name: orders, action: flatten, count: 1}]", ana, "!orders has more items than the count of 1; raise that, or set drop_rest: true"},
		{"tree-transform", "collections: [" + hide + ", {name: orders, action: merge, separator: /, sort_by: [id], descending: true}]", people, "name,orders_id,orders_late|Ana,2/1,false/true|Bo,,"},
		{"tree-transform", "collections: [" + hide + ", {name: orders, action: flatten-rules}]|rules: [{collection: orders, name: ok, condition: not late}]", people, "name,orders_ok_id,orders_ok_late|Ana,2,false|Bo,,"},
		{"tree-transform", "collections: [{name: orders, action: flatten-rules}]|rules: [{collection: orders, name: all, condition: id > 0}]", ana, "!several items of orders pass the rule all"},
		{"tree-transform", "collections: [{name: orders, action: route}]", ana, "!orders needs at least one rule"},
		{"tree-transform", "collections: [{name: home, action: merge}]", ana, "!home is a member, and not a collection"},
		{"tree-transform", "collections: [{name: order, action: hide}]", ana, `!did you mean "orders"?`},

		{"reconcile", "keys: [k]|output_type: changed-elements|item_keys: [{collection: c, keys: [i]}]|items: [changed, deleted, inserted]", before + "&" + after,
			"{'k':1,'v':'b','c':[{'i':2,'n':9,'changes':[{'field':'n','first':'2','second':'9'}],'change':'changed'},{'i':3,'n':3,'changes':[],'change':'deleted'},{'i':4,'n':4,'changes':[],'change':'inserted'}]," +
				"'changes':[{'field':'v','first':'a','second':'b'}],'change':'changed'}"},
		{"reconcile/c", "keys: [k]|item_keys: [{collection: c, keys: [i]}]", before + "&" + after,
			"i,n_1,n_2,n_changed,change|1,1,1,false,unchanged|2,2,9,true,changed|3,3,,true,deleted|4,,4,true,inserted"},
		{"reconcile/c", "keys: [k]|output_type: original|items: [unchanged]", before + "&" + after, "i,n,change|1,1,unchanged"},
		{"reconcile", "keys: [k]|output_type: original|compare: [c]|item_keys: [{collection: c, keys: [i]}]|records: [changed]", "{'k':1,'c':[{'i':1},{'i':2}]}&{'k':1,'c':[{'i':2},{'i':1}]}", "k,c,change"},
	})
}
