package movie

import (
	"context"
	"errors"
	"io"
	"os"
	"time"
)

// Length is how long a recording plays, also one that a crash cut short. It reads only the file's two ends.
func Length(path string) (time.Duration, error) {
	file, stored, err := openStored(path, os.O_RDONLY)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if whole, finished := fromTrailer(stored); finished {
		stored = whole.data
	}
	x, err := scanEnd(stored)
	if err != nil {
		return 0, err
	}
	return toDuration(x.picture.end(), x.picture.rate), nil
}

// Mend finishes a recording that a crash cut short, as Close would have, and gives its length. That is 0 for
// one that was finished already. It reads every fragment. Open gives the same bytes before, during and after
// it, and wherever it is cut short itself, since it only replaces a torn end with the trailer.
func Mend(ctx context.Context, path string, space Space) (time.Duration, error) {
	file, stored, err := openStored(path, os.O_RDWR)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if _, finished := fromTrailer(stored); finished {
		return 0, nil
	}
	found, err := scanned.get(ctx, path, stored)
	if err != nil || !found.torn { // what follows damage may still be of use to another program
		return found.length, err
	}
	before, err := file.Stat()
	if err != nil {
		return 0, err
	}
	err = file.Truncate(found.usable)
	if err == nil {
		err = appendTo(file, space, trailer(found.front), found.usable)
	}
	// Its time goes on saying when the recording ended.
	return found.length, errors.Join(err, os.Chtimes(path, time.Time{}, before.ModTime()))
}

func openStored(path string, flag int) (*os.File, *io.SectionReader, error) {
	file, err := os.OpenFile(path, flag, 0)
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return file, io.NewSectionReader(file, 0, info.Size()), nil
}
