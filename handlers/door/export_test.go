package door

import (
	"context"
	"encoding/json"

	"golang.org/x/sync/semaphore"
)

// Meaning is an action's arguments as the door reads them.
func Meaning(name, args string) (string, error) {
	action, err := Find(name)
	if err != nil {
		return "", err
	}
	sent := envelope{Args: json.RawMessage(args)}
	read, err := sent.readArgs(context.Background(), action, &share{of: semaphore.NewWeighted(maxCost)})
	if look, ok := read.(*lookArgs); ok {
		look.dropFillers()
	}
	return string(encode(read)), err
}
