package app

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"oriel/app/internal/client"
	"oriel/app/internal/config"
	"oriel/app/internal/player"
	"oriel/engine/code"
	"oriel/engine/info"
	"oriel/handlers/door"
	"oriel/hands/cue"
	"oriel/hands/pad"
	"oriel/hands/practice"
)

const (
	// demoPatience is how long the demo tries again while there is no picture or no link.
	demoPatience = 30 * time.Second
	demoBow      = 2 * time.Second // The ending stays on Dad's page this long.
	modelTurn    = 7 * time.Second
)

var demoGoals = map[string]string{practice.Lantern: "Carry the light to the lighthouse", practice.Ember: "Carry the ember to the beacon"}

func demoCommand() *cobra.Command {
	var d demo
	var throwaway bool
	command := &cobra.Command{
		Use:   "demo",
		Short: "Watch a scripted player ask the owner and finish a practice game",
		Long: `Watch a scripted player ask the owner and finish one of the practice console's games, using
only the door and its pictures. Press Approve on Oriel's page when it asks. It asks nothing
if the game is already open, or if a usable word names it.

Lantern waits for its player. Ember does not, and there the player waits 7 s before every
call, as a model would. It wins by cues, reflexes and pausing, and loses with --no-cues.

It exits 0 only once it has seen the ending. Ctrl-C lets go and closes the session.`,
		Example: "  oriel demo\n  oriel demo --title Ember\n  oriel demo --throwaway    # with no Oriel running",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := d.chooseGame(); err != nil {
				return err
			}
			d.say = func(line string) { say(command, "%s", line) }
			signal.Ignore(syscall.SIGPIPE) // A closed pipe must not leave the session open.
			ctx := interruptible(command)
			if throwaway {
				return throwawayDemo(ctx, command, &d)
			}
			return d.playAt(ctx, config.DoorURL())
		},
	}
	command.Flags().BoolVar(&throwaway, "throwaway", false, "run an Oriel of its own, on a data folder that is then deleted")
	command.Flags().StringVar(&d.console, "console", info.Practice, "the `name` of the console that has the game")
	command.Flags().StringVar(&d.title, "title", practice.Lantern, "the `game`: Lantern or Ember")
	command.Flags().BoolVar(&d.noCues, "no-cues", false, "play Ember with no cues and no pauses, and lose")
	command.MarkFlagsMutuallyExclusive("throwaway", "console")
	return command
}

// A demo is the player's console, reached through the door.
type demo struct {
	console, title string
	noCues         bool
	say            func(string)

	door    *client.Client
	session string
	line    string // The player said this last, and its next sequence shows it.
}

func (d *demo) chooseGame() error {
	game := practice.Named(d.title)
	if game == practice.Lantern && cue.Fold(d.title) != cue.Fold(game) {
		return fmt.Errorf("--title: the demo plays Lantern or Ember, not %q", d.title)
	}
	if game == practice.Lantern && d.noCues {
		return errors.New("--no-cues goes with --title Ember; Lantern needs none")
	}
	d.title = game
	return nil
}

func (d *demo) playAt(ctx context.Context, address string) (err error) {
	d.door, err = client.New(address, door.Caller{Name: "demo", Brain: "script", Surface: "cli"})
	if err != nil {
		return err
	}
	err = d.run(ctx)
	if err != nil && ctx.Err() != nil {
		return errors.New("interrupted before the ending")
	}
	return err
}

func (d *demo) finish(ctx context.Context) error {
	narrate := func(line string) {
		d.line = line
		d.say(line)
	}
	if d.title == practice.Lantern {
		return player.FinishLantern(ctx, d, narrate)
	}
	d.say(fmt.Sprintf("Ember does not wait. I wait %.0f s before every call, as a model would.", modelTurn.Seconds()))
	return player.FinishEmber(ctx, d, !d.noCues, narrate)
}

func (d *demo) run(ctx context.Context) error {
	if err := d.open(ctx); err != nil {
		return err
	}
	err := d.finish(ctx)
	if refusedFor(err, code.SessionEnded, code.WrongSession) {
		return err // Whatever is open now is not ours to close.
	} else if err == nil {
		pause(ctx, demoBow)
	}
	if err := d.door.Stop("close_play"); err != nil {
		return err
	}
	d.say("Let go and closed the session.")
	return err
}

func (d *demo) open(ctx context.Context) error {
	var state info.State
	if _, err := d.door.Must(ctx, client.Call{Action: "status"}, &state); err != nil {
		return err
	}
	names := func(text, name string) bool { return strings.Contains(cue.Fold(text), cue.Fold(name)) }
	if open := state.Play; open != nil && (!names(open.Title, d.title) || cue.Fold(open.Console) != cue.Fold(d.console)) {
		return fmt.Errorf("%s is open on %s, and one session runs at a time", open.Title, open.Console)
	} else if open != nil {
		d.session = door.ID(open.ID).String()
		d.say(d.title + " is already open.")
		return nil
	}
	for _, word := range state.Words {
		if word.Allows == "play" && names(word.Text, d.title) {
			if err := d.openOnWord(ctx, word.Text); !refusedFor(err, "title_not_in_word") {
				return err
			}
		}
	}
	return d.ask(ctx)
}

type demoRequest struct {
	Console string `json:"console"`
	Title   string `json:"title"`
	Why     string `json:"why,omitempty"`
}

func (d *demo) openOnWord(ctx context.Context, word string) error {
	call := client.Call{Action: "open_play", Publish: true, Instruction: word, Args: demoRequest{Console: d.console, Title: d.title}}
	answer, err := d.door.Must(ctx, call, nil)
	if ctx.Err() != nil { // An open goes on connecting after its caller has left.
		return errors.Join(ctx.Err(), d.door.Stop("close_play"))
	} else if err == nil {
		d.session = answer.ID
		d.say(fmt.Sprintf("The owner said %q. %s.", word, answer.Summary))
	}
	return err
}

func (d *demo) ask(ctx context.Context) error {
	var asked info.Asked
	request := demoRequest{d.console, d.title, "To show how an agent plays, from the pictures alone."}
	answer, err := d.door.Must(ctx, client.Call{Action: "ask_dad", Args: request}, &asked)
	if err != nil {
		return err
	}
	d.say("Asked to play " + d.title + " on " + asked.Card.Console + ". Press Approve on Oriel's page.")
	await := client.Call{Action: "await_dad", Args: map[string]string{"card": answer.ID}}
	for asked.Answer == info.CardOpen || asked.Answer == info.CardApproving {
		answer, err = d.door.Must(ctx, await, &asked)
		if err != nil {
			return err
		}
	}
	if asked.Answer != info.CardApproved {
		return fmt.Errorf("nothing was played: the request is %s", asked.Answer)
	}
	d.session = asked.Session
	d.say(answer.Summary)
	return nil
}

func (d *demo) Play(ctx context.Context, sequence pad.Sequence) (image.Image, error) {
	line := d.line
	d.line = ""
	return d.see(ctx, client.Call{Action: "play", Args: struct {
		pad.Sequence
		Session string `json:"session"`
		Look    bool   `json:"look"`
		Say     string `json:"say,omitempty"`
		Goal    string `json:"goal"`
	}{sequence, d.session, true, line, demoGoals[d.title]}})
}

func (d *demo) Look(ctx context.Context) (image.Image, error) {
	return d.see(ctx, client.Call{Action: "look"})
}

// see makes a call for its picture. Where a sequence is refused for a passing cause, the player just gets to look again.
func (d *demo) see(ctx context.Context, call client.Call) (image.Image, error) {
	for limit := time.Now().Add(demoPatience); ; pause(ctx, 100*time.Millisecond) {
		if d.title == practice.Ember {
			pause(ctx, modelTurn)
		}
		answer, err := d.door.Must(ctx, call, nil)
		switch {
		case err == nil && answer.ID != d.session:
			return nil, &code.Refusal{Code: code.WrongSession, Reason: "Another session has opened."}
		case err == nil && answer.Image != nil:
			return jpeg.Decode(bytes.NewReader(answer.Image.Bytes))
		case err != nil && (!refusedFor(err, code.NoFrame, code.LinkDown, code.InputDropped) || time.Now().After(limit)):
			return nil, err
		}
		call = client.Call{Action: "look"}
	}
}

func refusedFor(err error, codes ...string) bool {
	refused, ok := errors.AsType[*code.Refusal](err)
	return ok && slices.Contains(codes, refused.Code)
}
