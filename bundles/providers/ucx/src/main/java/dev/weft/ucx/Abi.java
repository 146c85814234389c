package dev.weft.ucx;

/** Every offset, size and constant of UCP that this bundle assumes. A test holds each against the real headers. */
enum Abi {
    CONTEXT_FEATURES("offsetof(ucp_params_t, features)", 8),
    CONTEXT_FIELDS("UCP_PARAM_FIELD_FEATURES", 1),
    FEATURES("UCP_FEATURE_AM | UCP_FEATURE_WAKEUP", 64 | 16),

    WORKER_THREAD_MODE("offsetof(ucp_worker_params_t, thread_mode)", 8),
    WORKER_FIELDS("UCP_WORKER_PARAM_FIELD_THREAD_MODE", 1),
    SERIALIZED("UCS_THREAD_MODE_SERIALIZED", 1),

    HANDLER_ID("offsetof(ucp_am_handler_param_t, id)", 8),
    HANDLER_CALLBACK("offsetof(ucp_am_handler_param_t, cb)", 16),
    HANDLER_ARGUMENT("offsetof(ucp_am_handler_param_t, arg)", 24),
    HANDLER_FIELDS(
            "UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG",
            1 | 4 | 8),

    ENDPOINT_ADDRESS("offsetof(ucp_ep_params_t, address)", 8),
    ENDPOINT_ERROR_MODE("offsetof(ucp_ep_params_t, err_mode)", 16),
    ENDPOINT_CALLBACK("offsetof(ucp_ep_params_t, err_handler.cb)", 24),
    ENDPOINT_ARGUMENT("offsetof(ucp_ep_params_t, err_handler.arg)", 32),
    ENDPOINT_FIELDS(
            "UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE | UCP_EP_PARAM_FIELD_ERR_HANDLER",
            1 | 2 | 4),
    REPORT_PEER_FAILURES("UCP_ERR_HANDLING_MODE_PEER", 1),

    REQUEST_FLAGS("offsetof(ucp_request_param_t, flags)", 4),
    REQUEST_HAS_FLAGS("UCP_OP_ATTR_FIELD_FLAGS", 16),
    REQUEST_IS_ON_HOST("UCP_OP_ATTR_FIELD_MEMORY_TYPE | UCS_MEMORY_TYPE_HOST", 64),
    REQUEST_AT_ONCE_OR_NEVER("UCP_OP_ATTR_FLAG_FORCE_IMM_CMPL", 1 << 18),
    SEND_EAGERLY("UCP_AM_SEND_FLAG_EAGER", 2),
    CLOSE_BY_FORCE("UCP_EP_CLOSE_FLAG_FORCE", 1),

    OK("UCS_OK", 0),
    IN_PROGRESS("UCS_INPROGRESS", 1),
    LAST_ERROR("UCS_ERR_LAST", -100),
    STATUS_BYTES("sizeof(ucs_status_t)", 1);

    /** Each structure of parameters starts with a mask of the fields that are set, and none is longer than this. */
    static final int STRUCTURE_BYTES = 256;

    final String expression;
    final int value;

    Abi(String expression, int value) {
        this.expression = expression;
        this.value = value;
    }
}
