package component

import (
	"slices"

	"sluice/dataflow"
	"sluice/dataflow/expr"
)

var _ = declare[route](Kind{
	Name: "route", Title: "Route", Group: Transformations, Page: "Rules",
	Help:    "Sends each record to the output of every rule that it passes, or of the first only. Records that pass none go to default.",
	Aliases: []string{"branch", "split", "conditional split", "case"},
	NoMain:  true, Outputs: []string{"default"}, MorePorts: "Each active rule is an output.", KeepsFields: true,
	Example: Example{
		Inputs:   []string{"item,amount\nbolt,5\nnut,500\npin,50\n"},
		Settings: "rules:\n  - {name: Large, condition: amount >= 100}\n  - {name: Medium, condition: amount >= 10}\nfirst_only: true",
		Output:   "Medium", Result: "item,amount\npin,50\n",
	},
})

type route struct {
	Rules     []routeRule `key:"rules" label:"Rules" required:"true" help:"One row for each output."`
	FirstOnly bool        `key:"first_only" label:"Only the first rule that a record passes" help:"Otherwise a record goes to every rule that it passes."`
	textOrder
}

type routeRule struct {
	Name      string     `key:"name" label:"Output" required:"true" help:"The name of the rule's output."`
	Condition Expression `key:"condition" label:"Condition" required:"true" help:"An expression that is true or false."`
	Active    bool       `key:"active" label:"Active" default:"true" help:"A rule that is not active has no output, and takes no record."`
}

func (r route) active() (rules []routeRule, names []string) {
	for _, rule := range r.Rules {
		if rule.Active {
			rules, names = append(rules, rule), append(names, rule.Name)
		}
	}
	return rules, names
}

func (r route) summary() string {
	return listed(r.Rules, func(rule routeRule) string { return rule.Name })
}

func (r route) ports(p *Ports, _ *dataflow.Object, _ *Environment) {
	_, names := r.active()
	p.Outputs = slices.Concat(portNames(names, "default", ErrorsOutput), p.Outputs)
}

func (r route) lower(b *Builder) {
	in := b.Input("")
	rules, names := r.active()
	b.checkPortNames("rules", names, "default", ErrorsOutput)
	scope := r.scope(b, in)
	var passed []*expr.Expr
	for _, rule := range rules {
		condition := b.Condition(rule.Condition, scope)
		if r.FirstOnly {
			var taken Stream
			taken, in = b.Split(in, condition)
			b.Output(rule.Name, taken)
			continue
		}
		var field Field
		in, field = b.value(in, rule.Name, condition)
		passed = append(passed, field.Value())
	}
	for i, condition := range passed {
		taken, _ := b.Split(in, condition)
		b.Output(names[i], taken)
	}
	_, others := b.Split(in, anyOf(passed...))
	b.Output("default", others)
}
