// Executes one statement on the HiveServer2 at HOST PORT, and exits with 1 if it fails.

import org.apache.hive.service.auth.PlainSaslHelper;
import org.apache.hive.service.rpc.thrift.*;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;

static final int TIMEOUT_MILLISECONDS = 30_000;

void main(String[] arguments) throws Exception {
  var socket = new TSocket(arguments[0], Integer.parseInt(arguments[1]), TIMEOUT_MILLISECONDS);
  try (var transport = PlainSaslHelper.getPlainTransport("hive", "none", socket)) {
    transport.open();
    var client = new TCLIService.Client(new TBinaryProtocol(transport));
    var response = client.OpenSession(new TOpenSessionReq());
    requireSuccess(response.getStatus());
    var session = response.getSessionHandle();
    try {
      var request = new TExecuteStatementReq(session, "SHOW DATABASES");
      requireSuccess(client.ExecuteStatement(request).getStatus());
    } finally {
      client.CloseSession(new TCloseSessionReq(session));
    }
  }
}

void requireSuccess(TStatus status) {
  if (status.getStatusCode() != TStatusCode.SUCCESS_STATUS) {
    throw new IllegalStateException(status.getErrorMessage());
  }
}
