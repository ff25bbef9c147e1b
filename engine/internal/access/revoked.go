package access

import (
	"slices"
	"strings"

	"oriel/engine/internal/record"
	"oriel/engine/internal/store"
)

// Revoked reports whether a face's key has been revoked. The store may still have the face.
func (p *Proofs) Revoked(face store.Face) bool {
	p.Viewers.mu.Lock()
	defer p.Viewers.mu.Unlock()
	return p.Viewers.revoked[faceConversation(face.ID)]
}

// ListRevoked names those of the faces that are revoked, in the form that RevokeListed reads.
func (p *Proofs) ListRevoked(faces []store.Face) string {
	var ids []string
	for _, face := range faces {
		if p.Revoked(face) {
			ids = append(ids, record.ID(face.ID))
		}
	}
	return strings.Join(ids, " ")
}

// RevokeListed revokes the faces that a list from ListRevoked names, and returns them.
func (p *Proofs) RevokeListed(faces []store.Face, list string) (revoked []store.Face) {
	for _, face := range faces {
		if slices.Contains(strings.Fields(list), record.ID(face.ID)) {
			p.Viewers.Revoke(face.ID)
			revoked = append(revoked, face)
		}
	}
	return revoked
}

// RevokedFact names the fact that lists the revoked faces which the store may still have.
const RevokedFact = "revoked"
