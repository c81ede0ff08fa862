//go:build !cgo

package sqlfunc

// A build without cgo cannot work. This makes the compiler say why.
const _ int = "sqlfunc needs cgo: install a C compiler, and set CGO_ENABLED=1"
