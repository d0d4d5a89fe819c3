package component

import "slices"

// A Topic gathers kinds of one group under a heading that the toolbox folds.
// The everyday kinds are in none, and always show.
type Topic struct {
	Title string
	Kinds []string
}

// Topics are in the toolbox's order.
var Topics = []Topic{
	{"More Sources", []string{"parquet-source", "fixed-length-source", "multi-level-source", "report-source", "dbf-source", "database-metadata-source", "ldap-source", "queue-source", "file-system-source", "ftp-list-source", "data-generator"}},
	{"Add Fields", []string{"constant", "key-generator", "sequence", "switch", "variables", "window"}},
	{"Look Up", []string{"lookup", "file-lookup", "list-lookup", "database-lookup", "sql-lookup", "ai-match"}},
	{"Split", []string{"route", "partition", "sample"}},
	{"Combine and Compare", []string{"union", "merge", "sorted-merge", "approximate-join", "intersection", "reconcile", "scd"}},
	{"Reshape", []string{"pivot", "unpivot", "normalize", "denormalize"}},
	{"Nested Records", []string{"tree-join", "tree-transform", "passthru"}},
	{"Data Quality", []string{"data-quality-rules", "assert", "check-foreign-key", "sequence-checker", "messages"}},
	{"Workflow", []string{"run-flow", "system-execute"}},
	{"More Destinations", []string{"parquet-destination", "fixed-length-destination", "template-destination", "ldap-destination", "queue-destination", "database-execute", "record-log", "trash"}},
}

// HasTopic reports whether the kind is in one of Topics.
func (k *Kind) HasTopic() bool {
	return slices.ContainsFunc(Topics, func(t Topic) bool { return slices.Contains(t.Kinds, k.Name) })
}
