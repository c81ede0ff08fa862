//go:build unix

package main

// void canonurl_restore_file_limit(void);
import "C"

// This runs after package syscall has raised the limit, and before Go answers the host's first call.
func init() { C.canonurl_restore_file_limit() }
