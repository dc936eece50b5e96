// libpq, loaded on first use, so that a library in a folder neither needs it nor waits for it.
#if __has_include(<postgresql/libpq-fe.h>)
#include <postgresql/libpq-fe.h>
#else
#include <libpq-fe.h>
#endif

#define WHISTLE_PQ(each)                                                                                       \
    each(PQconnectdbParams) each(PQstatus) each(PQerrorMessage) each(PQfinish) each(PQsetNoticeProcessor)        \
    each(PQtransactionStatus) each(PQsendQuery) each(PQsendPrepare) each(PQsendQueryPrepared)                    \
    each(PQsendQueryParams) each(PQsetSingleRowMode) each(PQgetResult) each(PQresultStatus)                      \
    each(PQresultErrorField) each(PQclear) each(PQntuples) each(PQnfields) each(PQfname) each(PQftype)            \
    each(PQgetisnull) each(PQgetvalue) each(PQgetlength) each(PQcmdTuples) each(PQconsumeInput) each(PQnotifies) \
    each(PQfreemem) each(PQconninfoParse) each(PQconninfoFree) each(PQdb) each(PQhost) each(PQport)     \
    each(PQhostaddr) each(PQpingParams) each(PQbackendPID) each(PQsocket) each(PQsetnonblocking) each(PQflush)   \
    each(PQisBusy)

#define WHISTLE_PQ_POINTER(name) __typeof__(name) *_Nonnull name;

#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wnullability-completeness"

struct whistle_pq { WHISTLE_PQ(WHISTLE_PQ_POINTER) };

// Null when libpq is not installed. It is to be called once.
const struct whistle_pq *whistle_load_pq(void);

#pragma clang diagnostic pop
