package access

import (
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestOnlyThePINMatchesItsHash(t *testing.T) {
	hash := hashPIN("등대-2468")
	if !strings.HasPrefix(hash, "$argon2id$v=19$m=19456,t=2,p=1$") || hash == hashPIN("등대-2468") {
		t.Fatalf("%s is not a salted argon2id hash", hash)
	}
	if !matchPIN(hash, "등대-2468") || matchPIN(hash, "등대-2469") || matchPIN("", "") {
		t.Error("the hash does not tell the PIN from others")
	}
}

func TestWrongPINsSlowTheirClientUpToACap(t *testing.T) {
	var throttle throttle
	now := time.Hour
	for i, seconds := range []int{0, 0, 0, 0, 0, 1, 2, 4, 8, 16, 32, 60, 60} {
		if want := time.Duration(seconds) * time.Second; want > 0 {
			if wait := throttle.Try("guesser", now); wait != want {
				t.Fatalf("guess %d waits %v, want %v", i+1, wait, want)
			}
			now += want
		}
		if wait := throttle.Try("guesser", now); wait != 0 {
			t.Fatalf("guess %d still waits %v", i+1, wait)
		}
	}
	if wait := throttle.Try("dad", now); wait != 0 {
		t.Errorf("another client waits %v", wait)
	}
	throttle.Right("guesser")
	if wait := throttle.Try("guesser", now); wait != 0 {
		t.Errorf("after the right PIN it waits %v", wait)
	}
}

func TestManyClientsShareOneCeiling(t *testing.T) {
	var throttle throttle
	for range 100 {
		if wait := throttle.Try("dad", time.Hour); wait != 0 {
			t.Fatalf("right PINs used up the allowance: %v", wait)
		}
		throttle.Right("dad")
	}
	for i := range 60 {
		if wait := throttle.Try(strconv.Itoa(i), time.Hour); wait != 0 {
			t.Fatalf("guess %d waits %v", i+1, wait)
		}
	}
	if wait := throttle.Try("one more", time.Hour); wait != 30*time.Second {
		t.Errorf("guess 61 waits %v, want 30s", wait)
	}
	for _, own := range []string{ThisComputer, CommandLine} {
		for i := range freeGuesses + 1 {
			if wait := throttle.Try(own, time.Hour); (wait == 0) != (i < freeGuesses) {
				t.Errorf("guess %d at %s waits %v", i+1, own, wait)
			}
		}
	}
	if wait := throttle.Try("one more", time.Hour+30*time.Second); wait != 0 {
		t.Errorf("after 30 s it still waits %v", wait)
	}
}

func TestWrongKeysAreToldUpToACapAndTheRestCounted(t *testing.T) {
	var tally Tally
	for i := range 1000 {
		if tell, _ := tally.Note(time.Hour); tell != (i < 10) {
			t.Fatalf("key %d: told %t", i+1, tell)
		}
	}
	if tell, untold := tally.Note(time.Hour + 10*time.Minute); !tell || untold != 990 {
		t.Errorf("ten minutes later: told %t, with %d before it", tell, untold)
	}
}
