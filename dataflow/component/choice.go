package component

import (
	"strings"
)

// choices makes a list from values and their labels in turn.
func choices(pairs ...string) []Choice {
	list := make([]Choice, len(pairs)/2)
	for i := range list {
		list[i] = Choice{Value: pairs[2*i], Label: pairs[2*i+1]}
	}
	return list
}

// spelledOut makes a list from values that are their own labels: count-distinct is Count distinct.
func spelledOut[T ~string](values []T) []Choice {
	list := make([]Choice, len(values))
	for i, value := range values {
		words := strings.ReplaceAll(string(value), "-", " ")
		list[i] = Choice{Value: string(value), Label: strings.ToUpper(words[:1]) + words[1:]}
	}
	return list
}

// A Choice is a value with its words in the wizard. The value "" leaves the setting out.
type Choice struct {
	Value, Label string
	// Picture names a drawing that shows it, such as "join-left".
	Picture string
}
