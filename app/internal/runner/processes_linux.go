package runner

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
)

func processes() (all []process) {
	files, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is well formed
	for _, file := range files {
		stat, _ := os.ReadFile(file) // it is empty for a process that has gone
		var p process
		var state string
		var group int
		afterName := stat[bytes.LastIndexByte(stat, ')')+1:]
		_, err := fmt.Sscan(filepath.Base(filepath.Dir(file))+string(afterName), &p.id, &state, &p.parent, &group, &p.session)
		if err == nil && state != "Z" {
			all = append(all, p)
		}
	}
	return all
}
