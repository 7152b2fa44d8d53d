package archive

import "context"

// CheckKey makes the test of Check, and then that the keys folder holds the key
// that signed the checkpoint: ErrNoKey if it holds none. It writes nothing.
func (n *Notary) CheckKey(ctx context.Context) error {
	st, err := n.check(ctx)
	if err != nil || st.identity.Rev == 0 {
		return err
	}
	signer, err := n.keys.key()
	if err == nil && signer.id() != st.checkpoint.Signer {
		return diverged("its checkpoint is signed by %s, but %s is the key %s", st.checkpoint.Signer, n.keys.path(secretFile), signer.id())
	}
	return err
}
