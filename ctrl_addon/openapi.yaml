openapi: 3.1.0
info:
  title: UNICOS Assistant add-on
  version: "1"
  description: >-
    Read-only. The CTRL add-on and the simulator both serve this. A read that fails gives an error,
    never a default value. A request's body may hold 100 kB.
servers:
  - url: https://{host}:8472/assistant/v1
    description: The add-on
    variables: {host: {default: localhost}}
  - url: http://127.0.0.1:8471/assistant/v1
    description: The simulator
security:
  - token: []
paths:
  /health:
    get:
      summary: The protocol, the server's clock and every front-end
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /aliases:
    get:
      summary: The aliases of all devices, or of those that contain some text
      parameters: [{$ref: "#/components/parameters/contains"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Aliases"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /master:
    get:
      summary: The device that commands this one
      parameters: [{$ref: "#/components/parameters/alias"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Master"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /parents:
    get:
      summary: The devices that command or use this one
      parameters: [{$ref: "#/components/parameters/alias"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Parents"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /children:
    get:
      summary: The devices that this one commands or uses
      parameters: [{$ref: "#/components/parameters/alias"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Children"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /alarms:
    get:
      summary: The alarms that act on this device
      parameters: [{$ref: "#/components/parameters/alias"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Alarms"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /type:
    get:
      summary: The device type
      parameters: [{$ref: "#/components/parameters/alias"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Type"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /front-end-status:
    get:
      summary: The state of the link to the device's front-end
      parameters: [{$ref: "#/components/parameters/alias"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/FrontEndStatus"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /device-status:
    get:
      summary: One device, with its present values
      parameters: [{$ref: "#/components/parameters/alias"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Devices"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /history:
    get:
      summary: One device, with its archived values
      parameters: [{$ref: "#/components/parameters/alias"}, {$ref: "#/components/parameters/seconds"}]
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Devices"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /active-alarms:
    get:
      summary: The alarm devices whose ISt is true
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/ActiveAlarms"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /devices:
    post:
      summary: Many devices in one request
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/BatchRequest"}}}
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Batch"}}}
        default: {$ref: "#/components/responses/Refusal"}
  /scan:
    post:
      summary: Every front-end, and the devices that are worth a closer look
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ScanRequest"}}}
      responses:
        "200":
          description: Read
          content: {application/json: {schema: {$ref: "#/components/schemas/Scan"}}}
        default: {$ref: "#/components/responses/Refusal"}
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    alias: {name: alias, in: query, required: true, description: "Exact; * and ? are no wildcards", schema: {type: string}}
    contains: {name: contains, in: query, description: Plain text in any case, schema: {type: string}}
    seconds: {name: seconds, in: query, schema: {$ref: "#/components/schemas/Seconds"}}
  responses:
    Refusal:
      description: >-
        400 a wrong request, 401 a wrong token, 404 no such alias or path, 426 plain HTTP from another
        machine, 500 or 502 a failed read
      content:
        application/json:
          schema:
            type: object
            required: [protocol, error]
            properties: {protocol: {const: 1}, error: {type: string}}
  schemas:
    Time: {type: string, format: date-time}
    Seconds: {type: integer, minimum: 1, maximum: 604800, default: 3600}
    Names: {type: array, items: {type: string}}
    Reply:
      type: object
      required: [protocol, system, taken_at]
      properties:
        protocol: {const: 1}
        system: {type: string}
        taken_at: {$ref: "#/components/schemas/Time", description: The server's clock}
        hierarchy: {type: boolean, default: true, description: False if the server cannot look up links}
        simulated: {type: boolean, default: false}
    FrontEnd:
      type: object
      required: [name]
      properties:
        name: {type: string}
        status: {type: integer, description: "0 is healthy, any other code a fault; absent if not known"}
        since: {$ref: "#/components/schemas/Time"}
        clock_ok: {type: boolean, default: true}
        devices: {type: integer, description: "How many it serves; only from /scan"}
    Device:
      type: object
      required: [alias, type, front_end]
      properties:
        alias: {type: string}
        type: {type: string}
        front_end: {type: string}
        description: {type: string}
        unit: {type: string}
        master: {type: string}
        parents: {$ref: "#/components/schemas/Names"}
        children: {$ref: "#/components/schemas/Names"}
        alarms: {$ref: "#/components/schemas/Names"}
        inputs: {$ref: "#/components/schemas/Names"}
        interlock: {enum: [FS, TS, SI, AL]}
        masked: {type: boolean}
        invalid:
          description: True, or the elements that carry the invalid flag
          oneOf: [{type: boolean}, {$ref: "#/components/schemas/Names"}]
        elements:
          description: >-
            Each boolean or numeric leaf under ProcessInput, as pairs of source time and value, oldest
            first. The last is the present value. A bit pattern is a number. Null is a value that is no
            number, such as NaN. A history begins with the value that held at its start, and covers at
            least the archived booleans, PosSt, PosRSt, MV, OutOVSt and the status registers. The
            history of a status register is taken from its event register, which is not given itself.
          type: object
          additionalProperties:
            type: array
            items:
              type: array
              prefixItems: [{$ref: "#/components/schemas/Time"}, {type: [boolean, number, "null"]}]
              minItems: 2
              maxItems: 2
    BatchRequest:
      type: object
      required: [aliases]
      properties:
        aliases: {$ref: "#/components/schemas/Names", maxItems: 500}
        history_of: {$ref: "#/components/schemas/Names", maxItems: 500}
        history_seconds: {$ref: "#/components/schemas/Seconds"}
    ScanRequest:
      type: object
      required: [tests]
      properties:
        tests:
          description: A device fails a test if `element & mask != normal`. An empty type is any type.
          type: array
          maxItems: 500
          items:
            type: object
            required: [type, element, mask, normal]
            properties:
              type: {type: string}
              element: {type: string}
              mask: {type: integer}
              normal: {type: integer}
    Health:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [front_ends]
      properties:
        front_ends: {type: array, items: {$ref: "#/components/schemas/FrontEnd"}}
    Aliases:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [aliases]
      properties:
        aliases: {$ref: "#/components/schemas/Names"}
    Master:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [alias]
      properties:
        alias: {type: string}
        master: {type: [string, "null"], description: Absent or null if it has none}
    Parents:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [alias, parents]
      properties:
        alias: {type: string}
        parents: {$ref: "#/components/schemas/Names"}
    Children:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [alias, children]
      properties:
        alias: {type: string}
        children: {$ref: "#/components/schemas/Names"}
    Alarms:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [alias, alarms]
      properties:
        alias: {type: string}
        alarms: {$ref: "#/components/schemas/Names"}
    Type:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [alias, type]
      properties:
        alias: {type: string}
        type: {type: string}
    FrontEndStatus:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [alias, front_end, status]
      properties:
        alias: {type: string}
        front_end: {type: string}
        status: {type: integer}
    Devices:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [devices, front_ends]
      properties:
        devices: {type: array, items: {$ref: "#/components/schemas/Device"}}
        front_ends: {type: array, items: {$ref: "#/components/schemas/FrontEnd"}}
    Batch:
      description: >-
        Each alias asked for is in devices, unknown or unread. One that is in both devices and unread
        was read in part, and unread says what is missing.
      allOf: [{$ref: "#/components/schemas/Devices"}]
      required: [unknown, unread]
      properties:
        unknown: {$ref: "#/components/schemas/Names"}
        unread: {type: object, additionalProperties: {type: string}}
    ActiveAlarms:
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [alarms]
      properties:
        alarms:
          type: array
          items:
            type: object
            required: [alias, since]
            properties: {alias: {type: string}, since: {$ref: "#/components/schemas/Time"}}
        uncertain:
          $ref: "#/components/schemas/Names"
          description: >-
            The alarms, active or not, whose value is invalid or whose front-end is not known to be healthy
    Scan:
      description: >-
        The devices that fail a test, are masked or invalid, cannot be read, have a value that is no number,
        or have a StsReg01 that no test covers. Those behind a faulty front-end are only counted.
      allOf: [{$ref: "#/components/schemas/Reply"}]
      required: [aliases, front_ends]
      properties:
        aliases: {$ref: "#/components/schemas/Names"}
        front_ends: {type: array, items: {$ref: "#/components/schemas/FrontEnd"}}
