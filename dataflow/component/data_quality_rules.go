package component

import "cmp"

var _ = declare[dataQualityRules](Kind{
	Name: "data-quality-rules", Title: "Data Quality Rules", Group: Transformations, Page: "Rules",
	Help:    "Gives an error or a warning to each record that fails a rule, and lets it pass with its values. skip_errors, or a link from errors, leaves out those with an error.",
	Aliases: []string{"validate", "check", "Validator"}, KeepsFields: true,
	Example: Example{
		Inputs:   []string{"item,price\nbolt,5\nnut,-1\n"},
		Settings: "rules:\n  - {condition: price >= 0, message: is negative, field: price}\nskip_errors: true",
		Result:   "item,price\nbolt,5\n",
	},
})

type dataQualityRules struct {
	Rules []qualityRule `key:"rules" label:"Rules" required:"true" help:"Every rule is tried on every record."`
	textOrder
}

type qualityRule struct {
	Condition Expression `key:"condition" label:"Must hold" required:"true" help:"An expression that is true for a good record."`
	Severity  severity   `key:"severity" label:"Otherwise" default:"error" help:"What a record that fails gets."`
	Message   string     `key:"message" label:"Message" help:"Left out, it quotes the condition."`
	Field     FieldName  `key:"field" label:"Field" help:"The field that the message is about. Its value starts the message."`
	Active    bool       `key:"active" label:"Active" default:"true" help:"A rule that is not active is not tried."`
}

type severity string

func (severity) Choices() []Choice { return choices("error", "Error", "warning", "Warning") }

func (d dataQualityRules) summary() string {
	return listed(d.Rules, func(rule qualityRule) string { return rule.Condition.Text })
}

func (d dataQualityRules) lower(b *Builder) {
	s := b.Input("")
	// Records are left out only at the end, so that each has all its messages.
	b.under(Rule{Keep: b.general.KeepErrors || b.divert}, func() { s = d.apply(b, s) })
	b.Output("", b.Screen(s))
}

func (d dataQualityRules) apply(b *Builder, s Stream) Stream {
	for _, rule := range d.Rules {
		if !rule.Active {
			continue
		}
		cause, shown := plainly(cmp.Or(rule.Message, "fails the rule "+rule.Condition.Text)), [][]Field(nil)
		if rule.Field != "" {
			cause, shown = "%s "+cause, [][]Field{{s.Field(rule.Field)}}
		}
		how := map[severity]marking{"error": askedError, "warning": warning}[rule.Severity]
		s = b.mark(s, not(b.Condition(rule.Condition, d.scope(b, s))), how, string(rule.Field), cause, shown...)
	}
	return s
}
