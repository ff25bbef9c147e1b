package store

// MaxSignIns caps the signed-in browsers; past it, the one closest to expiry goes.
const MaxSignIns = 200

// A Face is one of Dad's own screens.
type Face struct {
	ID      int64  `db:"id"`
	Name    string `db:"name"`
	KeyHash string `db:"key_hash"`
	Solo    bool   `db:"solo"`
	Words   bool   `db:"words"`
	Feed    bool   `db:"feed"`
	MadeAt  Time   `db:"made_at"`
}

// AddFace stores a face and returns its id.
func (t *Tx) AddFace(f Face) int64 {
	return t.insert(`INSERT INTO faces (name, key_hash, solo, words, feed, made_at)
		VALUES (:name, :key_hash, :solo, :words, :feed, :made_at)`, f)
}

// DeleteFace revokes a face's key.
func (t *Tx) DeleteFace(id int64) { t.exec(`DELETE FROM faces WHERE id = ?`, id) }

// Faces lists the faces, oldest first.
func (r Reader) Faces() ([]Face, error) { return all[Face](r, `SELECT * FROM faces ORDER BY id`) }

// FaceByKey finds the face whose key has this hash.
func (r Reader) FaceByKey(hash string) (Face, bool, error) {
	return one[Face](r, `SELECT * FROM faces WHERE key_hash = ?`, hash)
}

// PutSignIn stores a browser's sign-in, and sweeps the expired and the surplus.
func (t *Tx) PutSignIn(hash string, data []byte, expires Time) {
	t.exec(`REPLACE INTO sign_ins (token_hash, data, expires_at) VALUES (?, ?, ?)`, hash, data, expires)
	t.exec(`DELETE FROM sign_ins WHERE expires_at <= ? OR token_hash NOT IN
		(SELECT token_hash FROM sign_ins ORDER BY expires_at DESC LIMIT ?)`, Now(), MaxSignIns)
}

// DeleteSignIns signs out the browsers whose hashes start so; with "", all of them.
func (t *Tx) DeleteSignIns(start string) {
	t.exec(`DELETE FROM sign_ins WHERE substr(token_hash, 1, length(?1)) = ?1`, start)
}

// SignIn reads a sign-in that has not expired.
func (r Reader) SignIn(hash string) ([]byte, bool, error) {
	return one[[]byte](r, `SELECT data FROM sign_ins WHERE token_hash = ? AND expires_at > ?`, hash, Now())
}
