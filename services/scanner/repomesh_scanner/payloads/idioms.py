"""The names by which libraries serialise, carry and decode payloads."""

import re

from repomesh_scanner.regexes import regex


def _names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


# Writing ------------------------------------------------------------------------------------------

# Methods whose result carries their receiver.
DUMPS = _names("model_dump model_dump_json dict json")
CARRY_RECEIVER = DUMPS | _names(
    "encode getBytes toByteArray toString ToString to_json to_dict toJSON as_bytes to_vec into "
    "unwrap expect clone copy Bytes String SerializeToString ToByteArray encode_to_vec finish "
    "build orElseThrow toList ToList ToArray toArray"
)
# Functions whose result carries an argument, by the keywords that it may have.
CARRY_ARGUMENT = _names(
    "dumps dump encode stringify Marshal MarshalIndent Serialize SerializeObject "
    "SerializeToUtf8Bytes writeValueAsString writeValueAsBytes toJson encodeToString to_string "
    "to_vec from bytes byte str string String GetBytes asdict unstructure jsonable_encoder "
    "json_encode ByteEncoder StringEncoder NewBuffer NewReader NewBufferString Message Publishing "
    "StringContent Create ofString create HttpEntity jsonify JSONResponse JsonResponse "
    "ORJSONResponse Response json_response json Json Ok ok just body resolve of Some withPayload "
    "ResponseEntity FromResult"
)
CARRYING_KEYWORDS = ("body", "Body", "content", "data", "Value")
MAP_MAKERS = _names("dict mapOf mutableMapOf hashMapOf H Map HashMap LinkedHashMap")
PUTS = _names("put Add setdefault set")
MERGES = _names("update putAll assign pop remove Remove delete")

# A handler gives its reply to one of these.
REPLY_SINKS = regex(
    r"json|send|respond|Encode|(?i:(write|respond|render|send|indented|pure)?(with)?_?json(response)?)"
)
ERROR_WORDS = regex(
    r"(?i)[45]\d\d\Z|(status|http_)?(bad_?(request|gateway)|not_?found|unauthori[sz]ed|forbidden"
    r"|conflict|internal_?server|unprocessable|service_?unavailable|no_?content)|problem\Z|err\Z"
)
ERROR_FIELDS = _names("error errors err detail")
# Where an HTTP client takes its body.
BODY_KEYWORDS = ("json", "body", "data", "content")
BODY_STEPS = _names("bodyValue body json send setBody POST PUT SetBody")
BODY_POSITIONS = {
    "javascript": (re.compile(r"post|put|patch"), 1),
    "jvm": (re.compile(r"(post|patch)For\w+|put"), 1),
    "csharp": (re.compile(r"(Post|Put|Patch)(AsJson)?Async"), 1),
    "go": (re.compile(r"Post|NewRequest\w*"), -1),
}

# Reading ------------------------------------------------------------------------------------------

# Members of a request, reply or message that are its payload, and those that lead to it.
PAYLOAD_MEMBERS = _names(
    "body Body data Data value Value content Content payload Payload text json get_json getBody "
    "getPayload getData responseJSON"
)
CARRIERS = _names("message Message request Request req response")
# Methods whose result is their receiver, as far as its payload goes.
PASS_RECEIVER = _names(
    "raise_for_status decode toString ToString read string unwrap expect context map_err send "
    "retrieve block execute subscribe toPromise catch finally Result GetAwaiter GetResult "
    "ConfigureAwait ReadAsStringAsync ReadAsStreamAsync ToArray Span accept header headers uri "
    "contentType bodyValue onStatus error_for_status as_bytes into_inner"
)
# Functions whose result is their argument, likewise.
PASS_ARGUMENT = _names("Do send firstValueFrom lastValueFrom")
DECODERS = regex(
    r"loads?|(safeP|p)arse(Async|From|_obj|_raw|FromString)?|ParseFrom(String)?|FromString"
    r"|decode(FromString)?|Decode|(Unm|m)arshal|(Should)?Bind(JSON)?|BodyParser|NewDecoder|ReadAll"
    r"|Deserialize\w*|readValue|readTree|convertValue|fromJson|from_(json|dict|str|slice|utf8\w*)"
    r"|model_validate(_json)?|validate\w*|plainTo(Instance|Class)|structure|convert|json_decode"
    r"|(Read|Get)\w*Json\w*|bodyTo(Mono|Flux)|to(Entity|Json)|readEntity|receive|json|body"
    r"|[sS]tring|str|byte|GetString|from|(?i:(decode|read)_?(json|body|request))"
)
# An operand of a decoder that may be the type to decode, and is not the decoder's own class.
NAMES_A_TYPE = regex(
    r"(?!(Json(Serializer|Convert)?|Buffer|Encoding)\Z)[A-Z]\w*[a-z]\w*|\w*[sS]chema|java"
)
CONTINUATIONS = _names("then success done subscribe tap")
LOOPS = _names("forEach map filter find some every flatMap each")
POLLS = _names("poll Poll Consume ReadMessage FetchMessage Messages recv getone getmany")
GETS = _names("get pop dig")
NOT_FIELDS = _names("length size toString")
# A reader that looks at one of these takes several kinds of payload, each with its own fields.
DISCRIMINATORS = _names("type event_type eventType event kind action")
# Languages in which reading a member of a decoded payload says what is in it.
UNTYPED = _names("python javascript ruby php")

# Tasks and methods that are sent a list of arguments, which is no one payload.
TAKE_ARGUMENTS = _names("task shared_task rpc")
BODY_MARKS = _names("RequestBody Body FromBody Payload MessageBody")
OTHER_MARKS = regex(
    r"From(?!Body)\w+|AsParameters|\w*(Param|Header|Headers|Variable|Attribute|Context|Ctx|Query)"
    r"|Req|Res|Session|AuthenticationPrincipal|Path"
)
INJECTED = regex(r"\b(Depends|Security|Query|Header|Path|Form|File|Cookie|Context|State)\b")
# Types that a framework passes, and that are never a payload.
MACHINERY = regex(
    r"(Http\w*|Incoming|Fastify|Servlet)?(Request|Response|Reply|Message|Msg|Result|Error)"
    r"|\w*(Context|Ctx|Services?|Repository|Client|Logger|Session|Writer|Token|Channel|Mediator"
    r"|Sender|Bus|Db|Acknowledgment|Principal|Delivery|Tasks|Function|EventArgs)|[A-Z]|T[A-Z][a-z]\w*"
)
