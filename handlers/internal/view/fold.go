package view

import (
	"strings"

	"oriel/engine"
	"oriel/engine/info"
	"oriel/engine/kind"
)

// A Row is an activity row with its actor as the page names him.
type Row struct {
	info.Activity
	By string
}

// A Fold is one row, or a run of inputs shown as one line.
type Fold struct {
	Rows  []Row // The newest comes first.
	After int64 // The run is known by the row before it, which stays the same as it grows.
}

// Name is an actor's label with the owner's name in place of his stamp.
func Name(label, owner string) string {
	if first, _, _ := strings.Cut(label, " "); first == engine.DadName {
		return owner + label[len(first):]
	}
	return label
}

// Folded groups each run of one actor's inputs, so that all else stands out. With fold off, each row stands alone.
func Folded(rows []info.Activity, owner string, fold bool) []Fold {
	var folds []Fold
	for i, a := range rows {
		row, last := Row{a, Name(a.Actor, owner)}, len(folds)-1
		if fold && i > 0 && a.Kind == kind.Input && rows[i-1].Kind == a.Kind && rows[i-1].Actor == a.Actor {
			folds[last].Rows = append(folds[last].Rows, row)
			continue
		}
		if i > 0 {
			folds[last].After = a.ID
		}
		folds = append(folds, Fold{Rows: []Row{row}})
	}
	return folds
}
