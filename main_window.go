//go:build !headless

package main

import "sluice/ui"

var designer = ui.Run
