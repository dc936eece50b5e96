// TagLib, whose own C interface has no dates before its version 2.
#ifdef __cplusplus
extern "C" {
#endif

typedef void (*whistle_tag_visitor)(void *_Nonnull context, const char *_Nonnull name, const char *_Nonnull value);

// Visits each value of each tag, in UTF-8, and closes the descriptor. The extension of `name` says what the file is.
// Returns 0, having visited none, if they could not be read in 200 MB and ten seconds.
int whistle_read_tags(int descriptor, const char *_Nonnull name, void *_Nonnull context,
                       whistle_tag_visitor _Nonnull visit);

#ifdef __cplusplus
}
#endif
