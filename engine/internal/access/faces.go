package access

import (
	"crypto/rand"
	"slices"
	"strings"

	"oriel/engine/code"
	"oriel/engine/internal/store"
	"oriel/engine/internal/text"
)

// The scopes of a face's key.
const (
	ScopeSolo  = "solo"
	ScopeWords = "words"
	ScopeFeed  = "feed" // its key goes in an address, so it has no other scope
)

const (
	maxFaces      = 32
	maxFaceName   = 40
	faceKeyPrefix = "oriel_face_"
)

// A NewFace is a face that is not stored yet. Only the hash of its Key will be.
type NewFace struct {
	store.Face
	Key    string
	Scopes []string
}

// MakeFace checks a face's name and scopes as they were typed, and makes its key.
func MakeFace(typedName string, typedScopes []string) (NewFace, error) {
	name, err := code.CheckLine("name", typedName, maxFaceName)
	if err != nil {
		return NewFace{}, err
	}
	known := []string{ScopeSolo, ScopeWords, ScopeFeed}
	scopes := strings.Fields(strings.ReplaceAll(text.Fold(strings.Join(typedScopes, " ")), ",", " "))
	if len(scopes) == 0 || slices.ContainsFunc(scopes, func(s string) bool { return !slices.Contains(known, s) }) {
		return NewFace{}, code.Refusef(code.BadArgs, "scope takes one or more of: %s.", text.List(known))
	}
	slices.Sort(scopes)
	scopes = slices.Compact(scopes)
	if slices.Contains(scopes, ScopeFeed) && len(scopes) > 1 {
		return NewFace{}, code.Refusef(code.BadArgs,
			"A key for the feed goes in an address, where others may see it, so it can do nothing else. Make a second key for the rest.")
	}
	key := faceKeyPrefix + strings.ToLower(rand.Text())
	face := store.Face{
		Name: name, KeyHash: HashKey(key), MadeAt: store.Now(),
		Solo: slices.Contains(scopes, ScopeSolo), Words: slices.Contains(scopes, ScopeWords),
		Feed: slices.Contains(scopes, ScopeFeed),
	}
	return NewFace{face, key, scopes}, nil
}

// Face returns the owner pressing on the face with this key. If the face lacks the scope, the refusal
// comes with an identity that has no powers, so that it can be logged.
func (p *Proofs) Face(key, scope string) (Identity, error) {
	face, found, err := p.Store.FaceByKey(HashKey(strings.TrimSpace(key)))
	switch {
	case err != nil:
		return Identity{}, code.StoreFault(err)
	case !found || p.Revoked(face):
		return Identity{}, badKey()
	case scope == ScopeSolo && face.Solo:
		return onFace(face, Press), nil
	case scope == ScopeWords && face.Words:
		return onFace(face, Say), nil
	case scope == ScopeFeed && face.Feed:
		return onFace(face, 0), nil
	}
	return onFace(face, 0), code.Refusef(code.DadOnly, "This face's key does not have the scope %s.", scope)
}

// Store keeps the face, if there is room for it.
func (f NewFace) Store(tx *store.Tx) (detail string, _ error) {
	faces, err := tx.Faces()
	if len(faces) >= maxFaces {
		return "", code.Refusef(code.TooMany, "There are %d faces already. Revoke one first.", maxFaces)
	}
	tx.AddFace(f.Face)
	return "Made a key for the face “" + f.Name + "”, for " + strings.Join(f.Scopes, " and ") + ".", err
}

// Faces lists the faces that have not been revoked, oldest first.
func (p *Proofs) Faces() ([]store.Face, error) {
	faces, err := p.Store.Faces()
	return slices.DeleteFunc(faces, p.Revoked), err
}

func badKey() *code.Refusal {
	return code.Refusef(code.BadKey, "That is not a face's key, or it was revoked. Keys are made on Oriel's page, under Access.")
}
