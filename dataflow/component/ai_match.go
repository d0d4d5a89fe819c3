package component

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/dustin/go-humanize"

	"sluice/dataflow"
	"sluice/dataflow/column"
	"sluice/dataflow/expr"
	"sluice/dataflow/format"
	"sluice/dataflow/meaning"
	"sluice/dataflow/plan"
)

var _ = declare[aiMatch](Kind{
	Name: "ai-match", Title: "AI Match", Group: Transformations, Page: "Reference File",
	Help:       "Replaces a value with the one in a reference file that is closest in meaning, such as Deutschland with Germany. The model runs on this machine. A value without a clear match is left alone, and one that differs only in letter case or spaces needs no model.",
	Aliases:    []string{"AIMatch", "semantic match", "fuzzy lookup", "standardize", "embedding", "synonyms"},
	Extensions: []string{".csv", ".xlsx", ".txt", ".tsv", ".xlsm"}, RecordLevel: true,
	Example: Example{
		Inputs:   []string{"name,country\nAna,GERMANY\nBo,united  states\n"},
		Files:    map[string]string{"countries.csv": "Country,Code\nGermany,DE\nUnited States,US\n"},
		Settings: "path: countries.csv\nfield: country\ntable_field: Country\nscore_as: score",
		Result:   "name,country,score\nAna,Germany,1.000\nBo,United States,1.000\n",
	},
})

type aiMatch struct {
	tableFile
	TableField FieldName     `key:"table_field" label:"Lookup field" input:"table" section:"Match" required:"true" help:"The file's field with the values to choose from."`
	Field      FieldName     `key:"field" label:"Incoming field" required:"true" help:"The text to replace."`
	As         string        `key:"as" label:"Output name" help:"A new field for the result. Left out, the incoming field is replaced."`
	Threshold  string        `key:"threshold" label:"Threshold" help:"The lowest score that replaces a value, from 0 to 1. Left out, it is the model's own. A lower one replaces more values, and more of them wrongly."`
	Margin     string        `key:"margin" label:"Tie margin" help:"How far the closest value must lead the runner-up. Otherwise the value is left alone, with a warning. Left out, it is the model's own."`
	OnMissing  missingChoice `key:"on_missing" label:"If nothing matches" default:"none" help:"The message for such a record. Either way it passes, with its value."`

	ClosestAs       string `key:"closest_as" label:"Closest value" section:"Fields to add" help:"A name for the closest reference value, whether it is taken or not."`
	ScoreAs         string `key:"score_as" label:"Score" help:"A name for that value's score, which is 1 for equal texts."`
	RunnerUpAs      string `key:"runner_up_as" label:"Runner-up" help:"A name for the second closest value. It is null beside an exact match."`
	RunnerUpScoreAs string `key:"runner_up_score_as" label:"Runner-up's score" help:"A name for the runner-up's score."`

	Model       modelName `key:"model" label:"Model" section:"Model" help:"It is downloaded once, when you agree. Left out, it is the one for many languages."`
	ModelFolder Path      `key:"model_folder" label:"Or a model's folder" folder:"true" help:"A sentence-transformers model that is already on this machine."`
}

type modelName string

func (modelName) Choices() (all []Choice) {
	for _, m := range meaning.Models() {
		all = append(all, Choice{Value: m.Name, Label: fmt.Sprintf("%s (%s)", m.About, humanize.Bytes(uint64(m.Size())))})
	}
	return append([]Choice{{Label: "The default"}}, all...)
}

func (a aiMatch) summary() string { return string(a.Field) + " as in " + fileName(a.Path) }

var scoreType = column.DecimalType(3)

func (a aiMatch) lower(b *Builder) {
	in, table := b.Input(""), b.result.Tables["table"]
	model := a.model(b)
	service := matchService{model: model, field: string(a.Field), rule: meaning.Rule{
		Threshold: b.score("threshold", a.Threshold, model.Rule.Threshold),
		Margin:    b.score("margin", a.Margin, cmp.Or(model.Rule.Margin, meaning.Models()[0].Rule.Margin)),
	}}
	in, value := b.words("field", in, a.Field)
	table, reference := b.words("table_field", table, a.TableField)
	if b.Failed() {
		return
	}
	in, list := b.onFirstRecord(in, b.referenceList(table, reference))
	s, answer := b.appended(in, plan.Call{
		Service: service, Columns: []int{value.Column, list.Column}, Version: model.Name + model.Version(), Slow: true,
		Layout: column.Layout{{Type: value.Type}, {Type: value.Type}, {Type: scoreType}, {Type: value.Type}, {Type: scoreType}, {Type: column.Boolean.Type()}},
	}, cmp.Or(a.As, value.Name), a.ClosestAs, a.ScoreAs, a.RunnerUpAs, a.RunnerUpScoreAs)
	if how, asked := a.OnMissing.marking(); asked {
		s = b.mark(s, answer[len(answer)-1].Value(), how, value.Name, "%s is close to nothing in the reference", []Field{value})
	}
	added := []Field{answer[0]}
	for _, field := range answer[1:] {
		if field.Name != "" {
			added = append(added, field)
		}
	}
	if a.As == "" || a.As == value.Name {
		s, added = s.With(added[0]), added[1:]
	}
	b.Output("", Stream{Port: s.Port, Fields: slices.Concat(s.Fields, added)})
}

// model says if the model has yet to be downloaded. That stops nothing until a value needs it.
func (a aiMatch) model(b *Builder) meaning.Model {
	model, _ := meaning.Find(string(a.Model))
	var err error
	if a.ModelFolder != "" {
		model, err = meaning.InFolder(b.env.locate(a.ModelFolder))
	}
	switch {
	case a.ModelFolder != "" && a.Model != "":
		b.Problem("model_folder", "choose a model or a folder, not both")
	case err != nil:
		b.report(Problem{Level: Unreadable, Setting: "model_folder", Cause: err.Error()})
	case model.Rule.Threshold == 0 && a.Threshold == "":
		b.Problem("threshold", "each model scores differently, so %s needs a threshold; choose one from the scores of your own values", model.Name)
	case !model.Present():
		b.report(Problem{Level: Notice, Setting: "model", Model: model.Name, Cause: (&meaning.MissingError{Model: model}).Error()})
	}
	return model
}

// score reads a setting from 0 to 1, as the lowest score that reaches it.
func (b *Builder) score(setting, text string, otherwise meaning.Score) meaning.Score {
	if text == "" {
		b.Propose(setting, dataflow.Text(strconv.FormatFloat(float64(otherwise)/float64(meaning.Same), 'f', -1, 64)))
		return otherwise
	}
	thousandths, _ := strconv.ParseFloat(b.share(setting, text).Value.String(0)+"e3", 64)
	return meaning.Score(math.Ceil(thousandths))
}

// words returns a field that must be text, or have no values.
func (b *Builder) words(setting string, s Stream, name FieldName) (Stream, Field) {
	field := s.Field(name)
	if field.Type.Kind != column.Text && !field.Empty {
		b.Problem(setting, "%s is %s, and only text has a meaning to match; convert it first, or use a lookup", name, field.Type.Kind.Phrase())
		return s, field
	}
	return b.value(s, field.Name, as(field, column.Text.Type()).Value)
}

// referenceList is one record, with a collection of a field's distinct values, up to one past the limit.
func (b *Builder) referenceList(table Stream, field Field) Stream {
	table, _ = b.Split(b.unmarked(table), isNotNull(field.Value()))
	values := b.aggregate(table, plan.Aggregate{Keys: []int{field.Column}, Measures: firsts([]Field{field})})
	values, number := b.rank(values, nil)
	values, _ = b.Split(values, call("<=", number, integer(meaning.MaxReference+1)))
	values, item := b.value(values, field.Name, expr.Collection(values.values().member(b)))
	return b.aggregate(values, plan.Aggregate{Measures: []plan.Measure{{Field: field.Name, Function: plan.Concatenate, Column: item.Column}}})
}

// onFirstRecord gives the first record of s the field of a single record, and the others null.
// So a service learns it before all else, and the records still stream.
func (b *Builder) onFirstRecord(s, single Stream) (Stream, Field) {
	s, number := b.number(s, plan.RowNumber)
	single, one := b.value(single, "", integer(1))
	j := b.join(pairing{left: s, right: single, Join: plan.Join{
		LeftKeys: []int{number.Column}, RightKeys: []int{one.Column}, KeepLeft: true, Pick: plan.FirstMatch, Informs: true,
	}})
	return j.left, j.right.Fields[0]
}

// A matchService is handed values and, with the first, the reference. It answers with the result,
// the closest value and the runner-up with their scores, and whether nothing was close.
type matchService struct {
	model meaning.Model
	rule  meaning.Rule
	field string
}

func (s matchService) Start(ctx context.Context, _ bool) (format.Session, error) {
	var matcher *meaning.Matcher
	var reference *column.Vector
	return format.InTurn{Call: func(a *column.Arena, b *column.Batch) (format.Answer, error) {
		if matcher == nil {
			own := new(column.Arena)
			items, _ := column.Items(own, b.Columns[1])
			if items.Len() > meaning.MaxReference {
				return format.Answer{}, fmt.Errorf("the reference has more than %s distinct values, which is the limit", humanize.Comma(meaning.MaxReference))
			}
			reference = own.Copy(column.FieldOf(own, items, 0))
			texts := make([]string, reference.Len())
			for i := range texts {
				texts[i] = reference.String(i)
			}
			matcher = meaning.NewMatcher(s.model, s.rule, texts)
		}
		matches, err := matcher.Match(ctx, b.Len, b.Columns[0].Text)
		if err != nil {
			return format.Answer{}, err
		}
		return s.answer(a, b.Columns[0], reference, matches), nil
	}, Free: func() error {
		if matcher == nil {
			return nil
		}
		return matcher.Close()
	}}, nil
}

func (s matchService) answer(a *column.Arena, values, reference *column.Vector, matches []meaning.Match) format.Answer {
	n := len(matches)
	texts := func() *column.Vector { return a.Vector(values.Type, n) }
	result, closest, runnerUp, missing := texts(), texts(), texts(), a.Vector(column.Boolean.Type(), n)
	score, runnerUpScore := a.Vector(scoreType, n), a.Vector(scoreType, n)
	answer := format.Answer{Columns: []*column.Vector{result, closest, score, runnerUp, runnerUpScore, missing}}
	show := func(i int, c meaning.Candidate, text, score *column.Vector) {
		if c.Index < 0 || values.IsNull(i) {
			text.SetNull(i)
			score.SetNull(i)
			return
		}
		text.Set(i, reference, int(c.Index))
		score.Values[i] = int64(c.Score)
	}
	for i, match := range matches {
		show(i, match.Closest, closest, score)
		show(i, match.RunnerUp, runnerUp, runnerUpScore)
		missing.Values[i] = column.Bool(match.Outcome == meaning.Unmatched && !values.IsNull(i))
		if match.Outcome == meaning.Matched {
			result.Set(i, closest, i)
			continue
		}
		if result.Set(i, values, i); values.IsNull(i) || match.Outcome == meaning.Unmatched {
			continue
		}
		why := "is too long for the model"
		switch match.Outcome {
		case meaning.Illegible:
			why = "has characters that the model does not know"
		case meaning.Tied:
			why = fmt.Sprintf("is about as close to %s (%s) as to %s (%s)", column.Quote(closest.String(i)), score.String(i), column.Quote(runnerUp.String(i)), runnerUpScore.String(i))
		}
		answer.Warnings = append(answer.Warnings, format.Fault{Row: i, Field: s.field, Text: values.String(i), Cause: column.Quote(values.String(i)) + " " + why + ", so it is left alone"})
	}
	return answer
}
