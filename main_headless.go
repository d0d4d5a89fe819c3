//go:build headless

package main

var designer func(files []string) error
