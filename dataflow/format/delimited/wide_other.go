//go:build !amd64

package delimited

func indexWide([]byte, byteSet, []int32) (done, n int) { return 0, 0 }

func examineWide([]byte, []int64, byteSet, []int32) (done int, all int32) { return 0, 0 }

func (*block) splitWide([]int32, *cursor) {}

func joinWide(_ []byte, at int, _ []strip, row, _ int) (next, end int) { return row, at }

func passPairsWide(_ []byte, at int, _ byte) int { return at }

func undoubleWide([]byte, byte) (read, written int) { return 0, 0 }

func doubleWide(_, _ []byte, _ byte) (read, written int) { return 0, 0 }
