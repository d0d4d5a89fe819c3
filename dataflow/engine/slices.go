package engine

// doubling makes room for n more values. append would copy a large slice five times as often.
func doubling[T any](values []T, n int) []T {
	if len(values)+n <= cap(values) {
		return values
	}
	return append(make([]T, 0, max(2*cap(values), len(values)+n)), values...)
}

// extended returns values with zeros added, up to a length.
func extended[T any](values []T, length int) []T {
	return doubling(values, length-len(values))[:length]
}

func pick[T any](all []T, columns []int) []T {
	picked := make([]T, len(columns))
	for i, c := range columns {
		picked[i] = all[c]
	}
	return picked
}

func columnsFrom(from, to int) (columns []int) {
	for c := from; c < to; c++ {
		columns = append(columns, c)
	}
	return columns
}
