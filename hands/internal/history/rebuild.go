package history

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"log/slog"
	"slices"

	"oriel/hands/video"
)

// rebuild makes frames again, given their indexes in rising order, until take returns false. It
// passes over any that has been dropped meanwhile, or that does not come out as it was live.
func (p *Past) rebuild(ctx context.Context, wanted []int, take func(index int, frame Frame) bool) error {
	// A run is the last wanted place in a segment, since each frame needs all those before it.
	var runs []place
	for _, index := range wanted {
		if last := len(runs) - 1; last >= 0 && runs[last].segment == p.places[index].segment {
			runs = runs[:last]
		}
		runs = append(runs, p.places[index])
	}
	toDecode := slices.DeleteFunc(slices.Clone(runs), func(run place) bool { return !run.needsDecoding() })
	replay := p.history.startReplay(ctx, toDecode)
	if replay.decoder != nil {
		defer replay.decoder.Close()
	}

	var copies unpacker
	var data, spare []byte
	var missing int
	for _, run := range runs {
		last := run.lastCopy()
		if data = p.history.store.load(run.segment, run.entries[last].end, data); data != nil {
			copies.start(run.segment.Format, run.entries[:last+1], data)
		}
		decoding := run.needsDecoding()
		for i, e := range run.entries {
			var picture []byte
			if decoding {
				picture = replay.next()
			}
			if e.kind != coded && data != nil {
				picture = copies.of(e)
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			index := wanted[0]
			if len(p.places[index].entries) != i+1 {
				continue
			}
			if wanted = wanted[1:]; picture == nil {
				missing++
				continue
			}
			img := run.segment.Show(picture, &spare)
			frame := video.Frame{Image: &img, Arrived: e.arrived, Number: e.number}
			if !take(index, Frame{Frame: frame, At: p.places[index].at, Gap: e.gap}) {
				return nil
			}
		}
	}
	if missing > 0 {
		slog.Warn("history: frames did not come out as they were live, and were left out", "frames", missing, "err", replay.err)
	}
	if replay.err != nil && !errors.Is(replay.err, io.EOF) {
		return fmt.Errorf("ffmpeg could not decode the history: %w", replay.err)
	}
	return nil
}

func (p place) needsDecoding() bool {
	return slices.ContainsFunc(p.entries, func(e entry) bool { return e.kind == coded })
}

func (p place) lastCopy() (index int) {
	for i, e := range p.entries {
		if e.kind == copied {
			index = i
		}
	}
	return index
}

// A replay gives the pictures of some runs in order. It knows them by their checksums, so it can
// never give a wrong one, whatever ffmpeg leaves out.
type replay struct {
	decoder *video.Replay // nil if there is nothing to decode
	sums    []uint32      // of the pictures that are still to be given
	picture []byte        // has been decoded, and is that of sums[ahead]
	ahead   int
	err     error
}

func (h *History) startReplay(ctx context.Context, runs []place) *replay {
	r := new(replay)
	for _, run := range runs {
		for _, e := range run.entries {
			r.sums = append(r.sums, e.sum)
		}
	}
	if len(runs) > 0 {
		r.decoder, r.err = video.StartReplay(ctx, runs[0].segment.FFmpeg, h.units(runs))
	}
	return r
}

// units gives runs as a stream of H.264, in which each copy stands in for the unit that it came from.
func (h *History) units(runs []place) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		var copies unpacker
		var data, pcm []byte
		for _, run := range runs {
			if data = h.store.load(run.segment, run.entry().end, data); data == nil {
				continue
			}
			copies.start(run.segment.Format, run.entries, data)
			for i, e := range run.entries {
				unit := data[e.start:e.end]
				if e.kind == copied {
					pcm = appendPCM(pcm[:0], run.segment.Syntax, e.header, copies.next(), i == 0)
					unit = pcm
				}
				if !yield(unit) {
					return
				}
			}
		}
	}
}

// next returns nil for a picture that did not come out right.
func (r *replay) next() (picture []byte) {
	for r.picture == nil && r.err == nil {
		var decoded []byte
		if decoded, r.err = r.decoder.Next(); r.err == nil && len(decoded) > 0 {
			if r.ahead = slices.Index(r.sums, crc32.ChecksumIEEE(decoded)); r.ahead >= 0 {
				r.picture = decoded
			}
		}
	}
	if r.sums, r.ahead = r.sums[1:], r.ahead-1; r.picture != nil && r.ahead < 0 {
		picture, r.picture = r.picture, nil
	}
	return picture
}
