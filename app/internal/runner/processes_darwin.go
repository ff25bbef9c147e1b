package runner

import "golang.org/x/sys/unix"

func processes() (all []process) {
	listed, _ := unix.SysctlKinfoProcSlice("kern.proc.all") // every user may ask
	for _, p := range listed {
		id := int(p.Proc.P_pid)
		if session, err := unix.Getsid(id); err == nil { // it fails for one that has ended
			all = append(all, process{id, int(p.Eproc.Ppid), session})
		}
	}
	return all
}
