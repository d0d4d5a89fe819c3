package job_test

// This file makes random flows, and works out their records apart from the engine.

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"sluice/dataflow"
	"sluice/dataflow/job"
)

// A record has the fields k and n, and knows the files and lines that it was made of.
type record struct {
	k, n    int
	sources []string
}

func (r record) with(other record) record {
	return record{r.k, r.n, slices.Concat(r.sources, other.sources)}
}

type randomFlow struct {
	*rand.Rand
	folder  string
	objects []string
	ports   []string
	records map[string][]record
	// accounts has what is expected of some objects.
	accounts map[string]job.Account
}

func writeOld(t testing.TB, path, content string) {
	t.Helper()
	old := time.Now().Add(-time.Hour)
	if err := cmp.Or(os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, old, old)); err != nil {
		t.Fatal(err)
	}
}

func newRandomFlow(t *testing.T, seed uint64) *randomFlow {
	f := &randomFlow{Rand: rand.New(rand.NewPCG(seed, 1)), folder: t.TempDir(), records: map[string][]record{}, accounts: map[string]job.Account{}}
	writeOld(t, filepath.Join(f.folder, "small.flow"), `sluice: 1
objects:
  - {name: In, kind: subflow-input}
  - {name: Small, kind: filter, from: In, condition: n < 6}
  - {name: Out, kind: subflow-output, from: Small}
`)
	for _, file := range []string{"a.csv", "b.csv"} {
		content, skipped := "k,n\n", 0
		var records []record
		for line := range f.IntN(15) {
			r := record{f.IntN(6), f.IntN(10), []string{fmt.Sprint(file, ":", line+2)}}
			if f.IntN(8) == 0 {
				content, skipped = content+"1,oops\n", skipped+1
			} else {
				content, records = content+fmt.Sprintf("%d,%d\n", r.k, r.n), append(records, r)
			}
		}
		writeOld(t, filepath.Join(f.folder, file), content)
		name := f.add("delimited-source, skip_errors: true, layout: [{name: k, type: integer}, {name: n, type: integer}], path: "+file, "", records)
		f.expect(name, job.Account{In: int64(len(records) + skipped), Skipped: int64(skipped)})
	}
	for range 1 + f.IntN(6) {
		f.addObject()
	}
	return f
}

func (f *randomFlow) parse(t *testing.T) *dataflow.Flow {
	flow, err := dataflow.Parse([]byte("sluice: 1\nobjects:\n" + strings.Join(f.objects, "")))
	if err != nil {
		t.Fatal(err)
	}
	return flow
}

func (f *randomFlow) add(settings, output string, records []record) string {
	name := fmt.Sprint("O", len(f.objects))
	f.objects = append(f.objects, fmt.Sprintf("  - {name: %s, kind: %s}\n", name, settings))
	f.offer(name, output, records)
	return name
}

func (f *randomFlow) offer(name, output string, records []record) {
	port := dataflow.Port{Object: name, Output: output}.String()
	f.ports, f.records[port] = append(f.ports, port), records
}

func (f *randomFlow) expect(name string, a job.Account) {
	a.Object, a.Out = name, int64(len(f.records[name]))
	f.accounts[name] = a
}

func (f *randomFlow) port() (string, []record) {
	port := f.ports[max(f.IntN(len(f.ports)), f.IntN(len(f.ports)))]
	return port, f.records[port]
}

func keep(records []record, wanted func(record) bool) []record {
	return slices.DeleteFunc(slices.Clone(records), func(r record) bool { return !wanted(r) })
}

func among(records []record) func(record) bool {
	return func(r record) bool {
		return slices.ContainsFunc(records, func(other record) bool { return other.k == r.k })
	}
}

func not(test func(record) bool) func(record) bool { return func(r record) bool { return !test(r) } }

func groups(records []record) (all [][]record) {
	for i, r := range records {
		if !among(records[:i])(r) {
			all = append(all, keep(records, among([]record{r})))
		}
	}
	return all
}

func (f *randomFlow) addObject() {
	from, in := f.port()
	other, more := f.port()
	count := func(records []record) int64 { return int64(len(records)) }
	large := func(r record) bool { return r.n > 3 }
	var out []record
	switch f.IntN(12) {
	case 0:
		name := f.add("filter, condition: n > 3, from: "+from, "", keep(in, large))
		f.expect(name, job.Account{In: count(in), Filtered: count(keep(in, not(large)))})
		f.offer(name, "rejected", keep(in, not(large)))
	case 1:
		out = slices.SortedStableFunc(slices.Values(in), func(a, b record) int { return b.n - a.n })
		f.expect(f.add("sort, keys: [{field: n, order: descending}], from: "+from, "", out), job.Account{In: count(in)})
	case 2:
		for _, group := range groups(in) {
			total := record{k: group[0].k}
			for _, r := range group {
				total.n += r.n
				total = total.with(r)
			}
			out = append(out, total)
		}
		name := f.add("aggregate, fields: [{field: k, function: group-by}, {field: n, function: sum}], from: "+from, "", out)
		f.expect(name, job.Account{In: count(in), Merged: count(in) - count(out)})
	case 3:
		last := f.IntN(2)
		for i, r := range in {
			if !among([][]record{in[:i], in[i+1:]}[last])(r) {
				out = append(out, r)
			}
		}
		name := f.add("distinct, keys: [k], keep: "+[]string{"first", "last"}[last]+", from: "+from, "", out)
		f.expect(name, job.Account{In: count(in), Filtered: count(in) - count(out)})
	case 4, 5:
		f.addJoin(from, other)
	case 6:
		name := f.add(fmt.Sprintf("union, from: {one: %s, two: %s}", from, other), "", slices.Concat(in, more))
		f.expect(name, job.Account{In: count(in) + count(more)})
	case 7:
		name := f.add(`route, rules: [{name: Large, condition: n > 3}, {name: Even, condition: k % 2 = 0}], from: `+from, "Large", keep(in, large))
		f.offer(name, "Even", keep(in, func(r record) bool { return r.k%2 == 0 }))
	case 8:
		f.add("subflow, path: small.flow, from: "+from, "", keep(in, func(r record) bool { return r.n < 6 }))
	case 9:
		for _, r := range keep(in, func(r record) bool { return r.k != 0 }) {
			r.n %= r.k
			out = append(out, r)
		}
		name := f.add("expression, skip_errors: true, fields: [{name: n, expression: n % k}], from: "+from, "", out)
		f.expect(name, job.Account{In: count(in), Skipped: count(in) - count(out)})
	case 10:
		f.addWindow(from)
	default:
		name := f.add("rename, fields: [{field: k, as: key}], from: "+from, "", nil)
		f.ports = f.ports[:len(f.ports)-1]
		f.expect(f.add("rename, fields: [{field: key, as: k}], from: "+name, "", in), job.Account{In: count(in)})
	}
}

func (f *randomFlow) addJoin(from, other string) {
	left, right, outer := f.records[from], f.records[other], f.IntN(2)
	var out []record
	var a job.Account
	for _, l := range left {
		matches := keep(right, among([]record{l}))
		for _, r := range matches {
			out = append(out, l.with(r))
		}
		if a.Multiplied += int64(max(len(matches)-1, 0)); len(matches) == 0 && outer == 1 {
			out = append(out, l)
		} else if len(matches) == 0 {
			a.Unmatched++
		}
	}
	if len(out) > 200 {
		return
	}
	a.In, a.Merged = int64(len(left)+len(right)), int64(len(keep(right, among(left))))
	a.Unmatched += int64(len(right)) - a.Merged
	name := f.add(fmt.Sprintf("join, type: %s, keys: [{left: k, right: k}], layout: [{name: k, type: integer}, {name: n, type: integer}], from: {left: %s, right: %s}",
		[]string{"inner", "left"}[outer], from, other), "", out)
	f.expect(name, a)
	f.offer(name, "unmatched-left", keep(left, not(among(right))))
}

// addWindow replaces n by what a function makes of the group's records, in the order of n.
func (f *randomFlow) addWindow(from string) {
	in, choice := f.records[from], f.IntN(6)
	var out []record
	for i, r := range in {
		var before, after []record
		for j, other := range in {
			if order := cmp.Or(other.n-r.n, j-i); other.k == r.k && order < 0 {
				before = append(before, other)
			} else if other.k == r.k && order > 0 {
				after = append(after, other)
			}
		}
		for _, side := range [][]record{before, after} {
			slices.SortStableFunc(side, func(a, b record) int { return a.n - b.n })
		}
		used := [][]record{append(before, r), append(slices.Clone(before[max(len(before)-2, 0):]), r), before[max(len(before)-1, 0):], after[:min(len(after), 1)], nil, before[max(len(before)-1, 0):]}[choice]
		if r.n = 0; choice == 4 {
			r.n = len(before) + 1
		}
		for _, other := range used {
			r.n += other.n
			r = r.with(other)
		}
		if choice == 5 && len(after) > 2 {
			r = r.with(after[2])
		}
		out = append(out, r)
	}
	function := []string{"running-sum, field: n", "moving-sum, rows: 3, field: n", "previous, field: n", "next, field: n", "row-number",
		"previous, field: n}, {as: k2, function: next, rows: 3, field: k"}[choice]
	name := f.add("window, group_by: [k], order_by: [{field: n}], fields: [{as: n, function: "+function+"}], from: "+from, "", nil)
	f.ports = f.ports[:len(f.ports)-1]
	f.add("cleanse, null_numbers_to_zero: true, layout: [{name: k, type: integer}, {name: n, type: integer}], from: "+name, "", out)
}
